use iod_store::Store;
use iod_store::testing::TestDatabase;
use local_postgres::Cluster;

#[tokio::test]
async fn a_cluster_keeps_its_data_and_opens_no_port() {
    let folder = tempfile::tempdir().unwrap();
    // Far longer than a socket's path may be.
    let folder = folder.path().join("a long name ".repeat(12));
    let cluster = Cluster::start(&folder).unwrap();
    assert_eq!(Cluster::running_in(&folder), Some(cluster.url()));
    let store = Store::connect(&cluster.url()).unwrap();
    store.migrate().await.unwrap();
    let show = sqlx::query_scalar::<_, String>("show listen_addresses");
    assert_eq!(show.fetch_one(store.pool()).await.unwrap(), "");

    drop(cluster);
    assert_eq!(Cluster::running_in(&folder), None);
    let _cluster = Cluster::start(&folder).unwrap();
    assert_eq!(store.change_counter().await.unwrap(), 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn migrations_may_race() {
    let database = TestDatabase::unmigrated().await;
    let stores: Vec<Store> = (0..4).map(|_| Store::connect(&database.url).unwrap()).collect();
    futures::future::try_join_all(stores.iter().map(Store::migrate)).await.unwrap();
    assert_eq!(database.store.newest_snapshot().await.unwrap(), None);
}
