use std::fmt::Write;

use charts::number as shown;
use simulation::Ocean;

use crate::{Folder, rows};

/// The cells of the first table row with this heading, without their markup.
fn table_row(page: &str, heading: &str) -> Vec<String> {
    let (_, row) = page.split_once(&format!("<th scope=\"row\">{heading}</th>")).expect(heading);
    let text =
        |cell: &str| cell.split('<').filter_map(|part| Some(part.split_once('>')?.1)).collect();
    row.split_once("</tr>").unwrap().0.split_terminator("</td>").map(text).collect()
}

#[test]
fn the_report_shows_the_scores_of_the_hindcasts_beside_it() {
    let (folder, ocean) = (Folder::new(), Ocean::default().everything());
    fixtures::write_field(folder.path("z850.nc"), "z850", &ocean.fields["z850"]);
    let mut external = "system,init,target,member,value\n".to_owned();
    for (init, forecast) in &ocean.coupled["Alpha"] {
        for (target, value) in forecast.iter() {
            writeln!(external, "<Alpha>,{init},{target},1,{value}").unwrap();
        }
    }
    folder.write("external.csv", &external);
    let data = "--sst sst.nc --field z850=z850.nc --external external.csv --years 2001-2018";
    assert_eq!(folder.iod(&format!("reproduce {data} --members 1 --out a/b")), "a/b/report.html\n");
    let page = folder.read("a/b/report.html");

    for (file, heading, in_sample) in [
        ("paper", "Paper’s tables (in sample)", "true"),
        ("paper-70", "Paper’s tables, 70% of each sample (in sample)", "true"),
        ("paper-80", "Paper’s tables, 80% of each sample (in sample)", "true"),
        ("screened-paper", "Screened (in sample)", "true"),
        ("screened-nested", "Nested", "false"),
        ("baselines", "Persistence", "false"),
    ] {
        let csv = folder.read(&format!("a/b/{file}.csv"));
        let first = &rows(&csv)[0];
        assert_eq!(first["in_sample"], in_sample);
        let scored =
            folder.json(&format!("verify a/b/{file}.csv --init 2-4 --method {}", first["method"]));
        let acc = &scored["systems"][0]["months"]["mean"]["acc"];
        let [value, low, high] =
            ["value", "low", "high"].map(|at| shown(acc[at].as_f64().unwrap(), 2));
        assert_eq!(table_row(&page, heading)[0], format!("{value} ({low} to {high})"));
    }
    assert_eq!(table_row(&page, "Feb to May")[0], "0.59");
    assert_eq!(table_row(&page, "200 hPa height")[1], "not given");
    assert_eq!(table_row(&page, "&lt;Alpha&gt;")[..2], ["2001–2018, to Oct", "2001–2018, to Nov"]);
    // A February start, which has seen January, cannot reach November.
    assert!(page.contains(&format!("“same data”: means over the {} shared", 21 * 18)));
    assert!(page.contains(&format!("“as in the paper”: means over the {} shared", 20 * 18)));
    for figure in ["1", "2", "3", "4", "5", "6"] {
        assert!(page.contains(&format!("<b>Figure {figure}. </b>")));
    }
    for foreign in ["<Alpha>", "NaN", "<script", "src=", "href=\"http"] {
        assert!(!page.contains(foreign), "{foreign}");
    }
}

#[test]
fn mistakes_are_reported_before_any_training() {
    let folder = Folder::new();
    folder.refuses("reproduce --sst sst.nc --out sst.nc", "cannot make sst.nc");
    folder.refuses("reproduce --sst sst.nc --members 0 --out paper", "members is 0");
    folder.refuses("reproduce --sst sst.nc", "--out <DIR>");
    assert!(!folder.path("paper").exists());
}
