use iod_pipeline::{Fitted, Method, Plan, Run, Screened};
use simulation::Ocean;

use crate::{hindcast, plan};

fn every_method(targets: &str) -> Plan {
    let verify = Some("2000-2001".parse().unwrap());
    Plan { verify, beside: Method::all().collect(), ..plan("screened", "4", targets) }
}

#[test]
fn one_thread_and_two_give_the_same_bits() {
    let inputs = Ocean::default().everything();
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        postcard::to_vec(&pool.install(|| hindcast(&inputs, every_method("5-7")))).unwrap()
    };
    assert_eq!(on(1), on(2));
}

#[test]
fn steps_that_pass_through_storage_give_what_one_loop_gives() {
    let run = Run::new(&Ocean::default().everything(), every_method("JJA")).unwrap();
    let stepwise = run.folds().iter().map(|init| {
        let stored = postcard::to_vec(&run.screen(*init).unwrap()).unwrap();
        let fitted = run.fit(&postcard::from_bytes::<Screened>(&stored).unwrap()).unwrap();
        serde_json::from_str::<Fitted>(&serde_json::to_string(&fitted).unwrap()).unwrap()
    });
    assert_eq!(stepwise.collect::<Vec<_>>(), run.execute(|| ()).unwrap());
}

#[test]
fn a_forecast_does_not_depend_on_what_else_was_asked_for() {
    let inputs = Ocean::default().everything();
    let together = hindcast(&inputs, every_method("5-7"));
    for method in Method::all() {
        let verify = Some("2001".parse().unwrap());
        let alone = hindcast(&inputs, Plan { verify, ..plan(&method.to_string(), "4", "6") });
        assert!(together.contains(&alone[0]), "{method}");
    }
}

#[test]
fn the_seed_changes_the_networks() {
    let inputs = Ocean::default().sst_only();
    let with = |seed| {
        let mut plan = Plan { beside: Vec::new(), ..every_method("5") };
        plan.settings.seed = seed;
        hindcast(&inputs, plan)[0].departure
    };
    assert_ne!(with(1), with(2));
}
