use crate::{Folder, number, rows};

#[test]
fn the_csv_has_one_row_per_forecast_that_was_asked_for() {
    let csv = Folder::new().iod(
        "hindcast --sst sst.nc --method persistence --beside climatology --init 11-1 \
         --targets 2,DJF,12 --verify 2001-2010 --format csv",
    );
    assert!(csv.starts_with(
        "method,protocol,in_sample,init,target,forecast,observed,reference,departure,\
         p_negative,p_neutral,p_positive,q05,q25,q50,q75,q95,"
    ));
    let rows = rows(&csv);
    // December is within reach of November alone.
    assert_eq!(rows.len(), 2 * 10 * 7);
    assert_eq!(
        [rows[1]["method"], rows[1]["init"], rows[1]["target"]],
        ["persistence", "2001-01", "2000-DJF"]
    );
    for row in &rows {
        assert_eq!(number(row["forecast"]), number(row["reference"]) + number(row["departure"]));
        assert_eq!([row["protocol"], row["in_sample"]], ["nested", "false"]);
    }
    assert!(rows[70..].iter().all(|row| row["method"] == "climatology"));
}

#[test]
fn what_is_in_sample_says_so_in_every_format() {
    let folder = Folder::new();
    let paper =
        "hindcast --sst sst.nc --method screened --members 2 --protocol paper --init 4 --targets 5";
    let text = folder.iod(paper);
    assert!(text.contains("IN SAMPLE") && text.contains("networks failed to converge"), "{text}");
    assert_eq!(folder.json(paper)["hindcasts"][0]["in_sample"], true);
    assert!(
        folder
            .iod(&format!("{paper} --format cpt"))
            .contains("cpt:field=in_sample_Apr_May_screened_paper,")
    );
    folder.iod(&format!("{paper} --out paper.csv"));
    assert!(rows(&folder.read("paper.csv")).iter().all(|row| row["in_sample"] == "true"));
    assert!(folder.iod("verify paper.csv").contains("screened (paper) IN SAMPLE"));
    assert!(
        rows(&folder.iod("verify paper.csv --format csv"))
            .iter()
            .all(|row| row["in_sample"] == "true")
    );
}

#[test]
fn the_number_of_threads_changes_no_bit() {
    let folder = Folder::new();
    let [one, two] = [1, 2].map(|threads| {
        let options = "--members 4 --init 7 --targets OND --verify 2011-2014 --format csv";
        folder.iod(&format!("hindcast --sst sst.nc {options} --threads {threads}"))
    });
    assert_eq!(rows(&one).len(), 4);
    assert_eq!(one, two);
}
