//! Files that are small on disk but would take too much memory, disk or time.

use std::fs;
use std::io::{self, Read};

use flate2::Compression;
use flate2::read::GzEncoder;

use crate::Folder;

#[test]
fn a_table_past_a_limit_is_refused_in_one_short_line() {
    let folder = Folder::new();
    let systems: String = (0..5_000).map(|n| format!("s{n},2000-04,2000-05,0.1\n")).collect();
    for (option, text, cause) in [
        ("--observed", "1\n".repeat(2_100_000), "limit of 2000000 lines"),
        ("--observed", format!("2000-01{}", ",1".repeat(600_000)), "line 1 is longer than"),
        ("--observed", format!("2000-01{}", ",1".repeat(30_000)), "limit of 24000 cells"),
        ("--observed", "2000-01,1\n".repeat(25_000), "25000 dated rows"),
        ("--observed", format!("2000-01{}", ",1".repeat(20_000)), "choose one with PATH#COLUMN"),
        ("--observed", format!("2000-01,1\n2000-02,{}", "x".repeat(900_000)), "is not a number"),
        ("--external", format!("system,init,target,value\n{systems}"), "past the limit of 100"),
    ] {
        folder.write("table.csv", &text);
        let mut command = folder.command(&format!("forecast --sst sst.nc {option} table.csv"));
        let error = String::from_utf8(command.output().unwrap().stderr).unwrap();
        assert!(error.len() < 1_000, "{cause}: the message has {} bytes", error.len());
        assert!(error.contains(cause) && error.lines().count() == 1, "{error}");
    }
}

#[test]
fn unpacking_stops_at_the_limit() {
    let folder = Folder::new();
    let gzip = |contents: &mut dyn Read| {
        let mut packed = Vec::new();
        GzEncoder::new(contents, Compression::default()).read_to_end(&mut packed).unwrap();
        packed
    };
    let zeros = gzip(&mut io::repeat(0).take(1_000_000));
    for (option, mut start, cause) in [
        ("--sst sst.nc --observed", &b"month,dmi\n"[..], "limit of 32 MB for a table"),
        ("--sst", b"CDF\x01", "limit of 100 times its size"),
    ] {
        // The damaged end is met only by a reader that unpacks all 500 MB.
        let packed = [gzip(&mut start), zeros.repeat(500), b"damaged".to_vec()].concat();
        fs::write(folder.path("zeros.gz"), packed).unwrap();
        folder.refuses(&format!("index {option} zeros.gz"), cause);
    }
}

#[test]
fn a_chunk_that_would_not_fit_in_memory_is_refused_with_the_remedy() {
    let (folder, shape) = (Folder::new(), [400, 720, 1_440]);
    fs::write(folder.path("chunk.nc"), fixtures::unwritten_sst(shape, shape)).unwrap();
    folder
        .refuses("index --sst chunk.nc", "chunks of 1658 MB, and the limit is 256 MB; rewrite it");
}
