use crate::lab::{Lab, assert_has};

#[test]
fn bad_input_is_named_and_refused_before_anything_is_written() {
    let lab = Lab::new();
    for (name, text) in [
        ("typo.toml", "[spsa]\nlagg = 3"),
        ("type.toml", "[ending]\nplies = \"many\""),
        ("syntax.toml", "seed = 1\n[test\n"),
        ("weights.json", "{\"centre\": 3}"),
        ("nan.toml", "center = nan"),
        ("twice.toml", "center = 1\nCenter = 2"),
        ("lines.csv", "center,5,0,40,4,0.002\nedge,1,2"),
        ("positions.txt", "belgian\n0a1_0a1"),
        ("binary.toml", "a\0b\0\0\0c"),
    ] {
        lab.write(name, text);
    }
    lab.write("huge.toml", "#".repeat(2 << 20));
    for (line, message) in [
        ("tune typo.toml", "typo.toml: unknown setting \"spsa.lagg\"; did you mean \"spsa.lag\"?"),
        ("tune type.toml", "type.toml: ending.plies: expected a whole number"),
        ("tune syntax.toml", "syntax.toml: line 2"),
        ("tune binary.toml", "not a text file"),
        ("tune huge.toml", "limit of 1 MiB"),
        ("tune missing.toml", "cannot read missing.toml"),
        ("tune kaah", "pentalab kaah"),
        ("tune overnite", "did you mean \"overnight\""),
        ("tune --set nodes=3", "did you mean \"limit.nodes\""),
        ("tune --set test.model=bayes", "test.model"),
        ("tune --set ranges.edge.min=50", "expected min below max"),
        ("tune --only centr", "did you mean \"center\""),
        ("tune --only late_moves", "no effect on the plain search"),
        ("tune --parameters lines.csv", "lines.csv: line 2"),
        ("tune --openings positions.txt", "positions.txt: line 2"),
        ("tune --threads 0", "1 to 1024 threads"),
        ("tune --for 5", "such as 90s"),
        ("tune --layout belgain", "did you mean \"belgian\""),
        ("tune --game chess960", "--weights uci:PATH"),
        ("tune --cluster nats://secret@127.0.0.1:1", "a secret in the URL"),
        ("kaah --game tablut", "no KAAH criteria"),
        ("test weights.json origin", "weights.json: unknown weight or setting \"centre\"; did you mean \"center\"?"),
        ("test nan.toml origin", "nan.toml: center: expected a finite number"),
        ("test twice.toml origin", "given twice"),
        ("test origin,edge=1e9 origin", "overflow"),
        ("test orign origin", "did you mean \"origin\""),
        ("test uci:no-such-engine origin", "no program"),
        ("test kaah origin --elo0 5 --elo1 5", "expected elo0 below elo1"),
        ("test kaah origin --elo1 inf", "finite"),
        ("test kaah origin --model normalized --elo1 240", "-230 to 230"),
        ("test kaah origin --tc fast", "10+0.1"),
        ("match kaah origin", "would never end"),
        ("match kaah origin --pairs 5 --set spsa.lag=3", "no effect on `match`"),
        (
            "tune --game tablut --adjudicate classic --set ending.lead=2",
            "ending.lead has no effect, as this game is not won by counting",
        ),
        ("tune --adjudicate none --set ending.lead=2", "belongs to --adjudicate classic"),
        ("tune --adjudicate none --set ending.audit=0.5", "only a consensus is audited"),
        ("tune --extend-openings 2", "random already"),
        ("tune --set ranges.edge.hard=both", "expected true, false, \"min\" or \"max\""),
        ("tune --target abalassembly --game tablut", "is for abalone"),
        ("tune --target abalassembly --only repetition", "loads only weights"),
        ("tune --target abalassembly --weights origin,search=selective", "only the plain one"),
        ("tune --target abalassembly --set ranges.edge.min=-5", "within 0 to"),
        ("tune labo-v4 --set tune.checks=2", "tune.check_every is set"),
        ("tune --set tune.transfer_layouts=standard", "tune.transfer_pairs is 0"),
        ("simulate --elo 0 --draws 1 --elo0 -5 --elo1 5", "need never end"),
        ("eval 0a1_0a1", "both sides stand on a1"),
        ("analyze 0e5_6a1", "the game is over"),
        ("perft --game chess960 960 1", "0 to 959"),
        ("simulate --elo 400 --draws 0.9", "no match has"),
        ("status nowhere", "not a run"),
        ("book probe typo.toml belgian", "not a book"),
        ("verify typo.toml", "holds no game"),
    ] {
        assert_has(&lab.stderr(line, 2), message);
        assert!(!lab.path("results").exists(), "{line}");
    }
}

#[test]
fn nothing_is_overwritten() {
    let lab = Lab::new();
    lab.run("match kaah origin --pairs 2 --out run");
    lab.write("notes.txt", "mine");
    ["tune --out run", "tune run"].into_iter().for_each(|line| assert_has(&lab.stderr(line, 2), "pentalab resume run"));
    for line in [
        "tune --out .",
        "tune --out notes.txt",
        "init notes.txt",
        "book build run --out notes.txt",
        "replay run 1 --html notes.txt",
        "replay run 5",
    ] {
        lab.stderr(line, 2);
    }
    assert_eq!((lab.read("notes.txt").as_str(), lab.status("run")["games"].as_u64()), ("mine", Some(4)));
}

#[test]
fn files_as_people_save_them_read_like_clean_ones() {
    let lab = Lab::new();
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let eval = |weights: &str| lab.json(&format!("eval 3a5b45c257d3f4g45h5_1a1b23c4d24e56h6i5678 --weights {weights}"));
    for bytes in [
        utf16("\u{feff}CENTER = 24,5\r\n\r\n edge=−3 \r\n"),
        b"# r\xe9gl\xe9\r\ncenter = 24.5\r\nEdge = \"-3\"".to_vec(),
        "\u{feff}{\"Center\": 24.5, \"edge\": -3}".into(),
    ] {
        lab.write("weights", bytes);
        assert_eq!(eval("weights"), eval("origin,center=24.5,edge=-3"));
    }
    lab.write("clean.toml", "seed = 3\n[opening]\nfile = \"clean.txt\"\n[ending]\nadjudicate = \"classic\"\nmargin = 20.5\nrepetition = true");
    lab.write("clean.txt", "0a12b123c23g78h789i89_0a45b456c56g45h456i56\nalien\n");
    lab.write(
        "saved.toml",
        utf16("Seed = 3\r\n[Opening]\r\nFile = “saved.txt”\r\n[ENDING]\r\nadjudicate = “Classic”\r\nmargin = 20,5\r\nrepetition = True"),
    );
    lab.write("saved.txt", utf16("\u{feff}My starts\r\nposRef;note\r\n \"0A12B123C23G78H789I89_0A45B456C56G45H456I56\" ;x\r\n;\r\nAlien\r\nbelgian\r\n"));
    for name in ["clean", "saved"] {
        assert_eq!(lab.json(&format!("match kaah origin --pairs 9 --config {name}.toml --out {name}"))["pairs"], 2);
    }
    lab.assert_same_runs("clean", "saved");
}
