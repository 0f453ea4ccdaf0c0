use crate::{Folder, number, rows};

/// A folder with hindcasts by `method` in `NAME.csv`, for each name, method and further options.
fn hindcasts(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    for (name, options) in files {
        folder.iod(&format!("hindcast --sst sst.nc --targets 5-6,MJJ --out {name}.csv {options}"));
    }
    folder
}

const PERSISTENCE: (&str, &str) = ("a", "--init 4 --method persistence");

#[test]
fn scores_follow_from_the_rows_and_keep_months_apart_from_seasons() {
    let folder = hindcasts(&[PERSISTENCE]);
    let csv = folder.read("a.csv");
    let may = rows(&csv).into_iter().filter(|row| row["target"].ends_with("-05"));
    let errors: Vec<f64> =
        may.map(|row| (number(row["forecast"]) - number(row["observed"])).powi(2)).collect();
    let rmse = (errors.iter().sum::<f64>() / errors.len() as f64).sqrt();

    let scored = &folder.json("verify a.csv")["systems"][0];
    assert!((scored["cells"][0]["rmse"]["value"].as_f64().unwrap() - rmse).abs() < 1e-12);
    assert_eq!(scored["months"]["pooled"]["n"], 2 * errors.len());
    assert_eq!(scored["seasons"]["pooled"]["n"], errors.len());
    let table = folder.iod("verify a.csv --targets 5 --format csv");
    let scopes: Vec<_> = rows(&table).iter().map(|row| row["scope"]).collect();
    assert_eq!(scopes, ["cell", "mean", "pooled"]);
    assert_eq!(scored["cells"][0]["acc"]["low"], number(rows(&table)[0]["acc_low"]));
}

#[test]
fn systems_are_compared_on_the_years_that_they_share() {
    let folder = hindcasts(&[PERSISTENCE, ("b", "--init 4 --method ridge --verify 2001-2020")]);
    let both = folder.json("verify b.csv a.csv");
    assert_eq!(both["years"], "2001-2020");
    assert_eq!([&both["systems"][0]["unshared"], &both["systems"][1]["unshared"]], [0, 60]);
    let alone = folder.json("verify a.csv --years 2001-2020");
    assert_eq!(both["systems"][1]["cells"], alone["systems"][0]["cells"]);
    let test = &both["comparisons"][0];
    assert_eq!([&test["first"]["method"], &test["second"]["method"]], ["ridge", "persistence"]);
    assert_eq!(test["months"]["msss"]["second"], alone["systems"][0]["months"]["mean"]["msss"]);
    assert_eq!(folder.json("verify a.csv b.csv --method ridge")["systems"], both["systems"]);
}

#[test]
fn the_picture_shows_each_cells_score() {
    let folder = hindcasts(&[PERSISTENCE]);
    folder.iod("verify a.csv --out skill.svg");
    let acc = folder.json("verify a.csv")["systems"][0]["cells"][0]["acc"]["value"].as_f64();
    assert!(folder.read("skill.svg").contains(&format!(">{:.2}</text>", acc.unwrap())));
}

#[test]
fn a_file_saved_again_by_a_spreadsheet_scores_the_same() {
    let folder = hindcasts(&[PERSISTENCE]);
    let csv = folder.read("a.csv").replace(',', ";").replace('.', ",").replace("false", "FALSE");
    let csv = csv.replace("-04;", "-04-01;").replace("-05;", "-05-01;").replace('\n', "\r\n");
    folder.write("saved.csv", &format!("\u{feff}My hindcasts\r\n\r\n{csv}"));
    assert_eq!(
        folder.json("verify saved.csv")["systems"],
        folder.json("verify a.csv a.csv")["systems"]
    );
}

#[test]
fn files_that_cannot_be_scored_together_are_refused() {
    let folder = hindcasts(&[
        PERSISTENCE,
        ("detrended", "--init 4 --method climatology --detrend"),
        ("march", "--init 3 --method climatology"),
        ("wider", "--init 4 --method persistence --threshold 0.5"),
    ]);
    folder.refuses("verify a.csv detrended.csv", "detrended.csv: line 2: is of");
    folder.refuses("verify a.csv march.csv", "share no forecast");
    folder.refuses("verify a.csv wider.csv", "came before with other numbers");
    folder.refuses("verify a.csv --method ridge", "the files hold persistence (nested)");
    folder.refuses("verify a.csv --years 1900", "no forecast with an observed target");
    folder.write("cut.csv", &folder.read("a.csv").replace(",spread,", ",width,"));
    folder.refuses("verify cut.csv", "cut.csv: lacks the column spread");
    folder.refuses("verify sst.nc", "sst.nc");
}

#[test]
fn ninety_nine_networks_are_no_marker_for_missing() {
    let folder = hindcasts(&[("a", "--init 4 --method networks --members 99 --verify 2010")]);
    let months =
        rows(&folder.read("a.csv")).iter().filter(|row| row["networks_trained"] == "99").count();
    assert!(months > 0);
    assert_eq!(folder.json("verify a.csv")["systems"][0]["networks"]["trained"], 99 * months);
}
