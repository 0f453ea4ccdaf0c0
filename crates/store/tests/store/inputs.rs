use climate::{Field, Month, Predictand};
use iod_store::Error;
use iod_store::testing::TestDatabase;

use crate::ocean;

fn bits(field: &Field) -> Vec<(Month, Vec<u32>)> {
    field.iter().map(|(month, map)| (month, map.iter().map(|v| v.to_bits()).collect())).collect()
}

#[tokio::test]
async fn a_snapshot_comes_back_with_the_same_bits() {
    let store = TestDatabase::new().await.store;
    let inputs = ocean(1997).everything();
    let snapshot =
        store.start_cycle(&store.put_inputs(&inputs).await.unwrap(), false).await.unwrap();
    let loaded = store.load_snapshot(snapshot).await.unwrap();

    assert_eq!(loaded.predictor_fields().count(), inputs.predictor_fields().count());
    for ((name, field), (own_name, own)) in loaded.predictor_fields().zip(inputs.predictor_fields())
    {
        assert_eq!((name, &field.product, field.grid()), (own_name, &own.product, own.grid()));
        assert_eq!(bits(field), bits(own));
    }
    assert_eq!(loaded.sst.index(Predictand::DMI), inputs.sst.index(Predictand::DMI));
    assert_eq!(
        loaded.sst_check.map(|sst| sst.index(Predictand::DMI)),
        inputs.sst_check.map(|sst| sst.index(Predictand::DMI))
    );
    assert_eq!((loaded.series, loaded.coupled), (inputs.series, inputs.coupled));
    let julys = store.load_sst_of(snapshot, "7".parse().unwrap()).await.unwrap().unwrap();
    assert_eq!(julys.months().count(), 3);
}

#[tokio::test]
async fn only_a_change_adds_a_revision_and_a_snapshot() {
    let store = TestDatabase::new().await.store;
    let mut changes = store.watch_changes();
    let original = ocean(1996).sst_only();
    let manifest = store.put_inputs(&original).await.unwrap();
    let first = store.start_cycle(&manifest, false).await.unwrap();
    assert_eq!(store.put_inputs(&original).await.unwrap(), manifest);
    assert_eq!(store.start_cycle(&manifest, false).await.unwrap(), first);

    let (mut revised, month) = (original.clone(), Month::new(1996, 3).unwrap());
    revised.sst.field.insert(month, vec![20.0; original.sst.field.grid().cells()]);
    let second = store.put_inputs(&revised).await.unwrap();
    assert_eq!(second.frames.difference(&manifest.frames).count(), 1);
    assert!(store.start_cycle(&second, false).await.unwrap() > first);
    let kept = store.load_snapshot(first).await.unwrap();
    assert_eq!(bits(&kept.sst.field), bits(&original.sst.field));
    changes.wait_for(|counter| *counter == 2).await.unwrap();
}

#[tokio::test]
async fn the_sample_and_real_data_never_mix() {
    let store = TestDatabase::new().await.store;
    let manifest = store.put_inputs(&ocean(1995).sst_only()).await.unwrap();
    store.start_cycle(&manifest, true).await.unwrap();
    assert!(matches!(store.start_cycle(&manifest, false).await, Err(Error::SecondIndex { .. })));
    assert!(store.check_index_product("Another", true).await.is_err());
}

#[tokio::test]
async fn a_schema_of_the_same_number_but_other_contents_is_refused() {
    let store = TestDatabase::new().await.store;
    let change = "update _sqlx_migrations set checksum = '' where version = 2";
    sqlx::query(change).execute(store.pool()).await.unwrap();
    let error = store.migrate().await.unwrap_err().to_string();
    assert!(error.contains("migration 2 was previously applied but has been modified"), "{error}");
}
