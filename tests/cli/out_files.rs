//! `--out` of `weights` and `export`.

use crate::lab::{Lab, assert_has};

#[test]
fn the_file_has_what_would_be_printed() {
    let lab = Lab::new();
    lab.run("match kaah origin --pairs 2 --depth 1 --seed 1 --out run");
    let formats = ["toml", "json", "options", "js", "types", "abalassembly-weights"];
    let mut lines = formats.map(|format| format!("weights kaah --format {format}")).to_vec();
    lines.extend(["export run", "export run --format positions"].map(String::from));
    for (number, line) in lines.iter().enumerate() {
        assert_eq!(lab.run(&format!("{line} --out {number}.txt")), "");
        assert!(lab.read(&format!("{number}.txt")) == lab.run(line), "{line}");
    }
}

#[test]
fn only_an_exported_script_is_replaced_unasked() {
    let lab = Lab::new();
    let own = "// My own engine, for pentalab.\nsearch();\n";
    lab.write("engine.js", own);
    assert_has(&lab.stderr("weights kaah --format engine --out engine.js", 2), "add --replace");
    lab.stderr("weights nobody --format engine --out engine.js --replace", 2);
    assert_eq!(lab.read("engine.js"), own);
    lab.run("weights kaah --format engine --out engine.js --replace");
    lab.run("weights texel --format engine --out engine.js");
    assert_has(&lab.read("engine.js"), r#""name":"texel""#);
}

#[test]
fn a_bad_place_is_named_and_nothing_is_left() {
    let lab = Lab::new();
    lab.run("match kaah origin --pairs 2 --depth 1 --seed 1 --out run");
    for (flags, cause) in [
        ("--out run/run.sqlite --replace", "one of a run's own files"),
        ("--out run --replace", "it exists already"),
        ("--out nowhere/games.apgn", "there is no folder nowhere"),
        ("--out games.csv --terms", "--terms goes with"),
    ] {
        assert_has(&lab.stderr(&format!("export run {flags}"), 2), cause);
    }
    assert_eq!(std::fs::read_dir(lab.path("")).unwrap().count(), 1);
    lab.run("verify run");
}
