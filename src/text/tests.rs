use super::*;

#[test]
fn every_common_encoding_and_line_end_reads_alike() {
    let text = "Déco = 1\nb = 2\n";
    let utf16 = |text: &str, big: bool| -> Vec<u8> {
        text.encode_utf16().flat_map(|unit| if big { unit.to_be_bytes() } else { unit.to_le_bytes() }).collect()
    };
    for bytes in [
        text.replace('\n', "\r\n").into_bytes(),
        text.replace('\n', "\r").replace(' ', "\u{a0}").into_bytes(),
        format!("\u{feff}{text}").into_bytes(),
        b"D\xe9co = 1\r\nb = 2\r\n".to_vec(),
        utf16(text, false),
        utf16(text, true),
        utf16(&format!("\u{feff}{text}"), false),
        utf16(&format!("\u{feff}{text}"), true),
    ] {
        assert_eq!(file::decode(bytes).as_deref(), Some(text));
    }
    assert_eq!(file::decode(b"SQLite format 3\0\x10\0\x01".to_vec()), None);
}

#[test]
fn tables_read_alike_whatever_their_delimiter() {
    for text in ["a,1.5\n\nb,2\n", "sep=;\n a ; 1,5 ;;\nb;2\n;;\n", "\"a\"\t1.5\n# note\nb\t2"] {
        let read: Vec<_> =
            rows(text).map(|(line, cells)| (line == 3, cells[0].clone(), parse_number(&cells[1]).unwrap())).collect();
        assert_eq!(read, [(false, "a".into(), 1.5), (true, "b".into(), 2.0)], "{text}");
    }
}

#[test]
fn doubtful_numbers_are_refused() {
    for text in ["nan", "inf", "1e999", "", "1,2,3"] {
        assert_eq!(parse_number(text), Err(format!("expected a finite number, found \"{text}\"")));
    }
    assert!(parse_number("1,234").unwrap_err().contains("it may be 1234 or 1.234"));
    assert_eq!(["0,125", "−2", "24,3"].map(|text| parse_number(text).unwrap()), [0.125, -2.0, 24.3]);
    assert_eq!(["1,234", "1.234", "1 234", "1234.0", "1,234E+03"].map(|text| parse_count(text).unwrap()), [1234; 5]);
    for text in ["1.5", "-1", "x", "", "1.234e0", "1e30"] {
        assert_eq!(parse_count(text), Err(format!("expected a whole number, found \"{text}\"")));
    }
}

#[test]
fn deep_nesting_is_refused() {
    for text in [format!("a = {}", "[".repeat(100_000)), "{\"a\":".repeat(100_000)] {
        let refusal = parse_document(&text).unwrap_err().to_string();
        assert!(refusal.contains("recurs"), "{}", excerpt(&refusal));
    }
}

#[test]
fn users_text_stays_text() {
    assert_eq!([inert_cell("=1+1"), inert_cell(" @x"), inert_cell("kaah")], ["'=1+1", "' @x", "kaah"]);
    assert_eq!(
        [shell_word("$(c)"), shell_path("-x".as_ref()), shell_word("results/a")],
        ["'$(c)'", "./-x", "results/a"]
    );
    assert_eq!(one_line("a\x1b[2J\nb"), "a [2J b");
}

#[test]
fn padded_titles_and_empty_rows_do_not_hide_the_delimiter() {
    for delimiter in [",", ";", "\t", "|"] {
        let text = "Title--\n--\n--\na-b c-d\n--\n--\n".replace('-', delimiter);
        assert_eq!(rows(&text).last().unwrap(), (4, vec!["a".to_owned(), "b c".into(), "d".into()]));
    }
}

#[test]
fn no_remark_or_stray_quote_swallows_a_row() {
    for text in ["a,1\n# tried,\"big\nb,2", "# x;y\n# x;\"y\nb,2", "a,\"1\n\nb,2", "a,\"1\n1\"\nb,2"] {
        assert_eq!(rows(text).last().unwrap(), (3, vec!["b".to_owned(), "2".into()]), "{text}");
    }
}

#[test]
fn paths_of_windows_read_as_they_were_typed() {
    for (written, meant) in [
        (r#""C:\engines\mine.exe""#, r"C:\engines\mine.exe"),
        (r#""C:\tools\new\bot.exe" # all valid escapes"#, r"C:\tools\new\bot.exe"),
        (r#""D:\my engines\""#, r"D:\my engines\"),
        (r#"".\bin\test.js""#, r".\bin\test.js"),
        (r#""engines\mine.exe""#, r"engines\mine.exe"),
        (r#""C:\\engines\\mine.exe""#, r"C:\engines\mine.exe"),
        (r"'C:\engines\mine.exe'", r"C:\engines\mine.exe"),
        (r#"'say "C:\a"'"#, r#"say "C:\a""#),
        (r#""one\ntwo \"three\"""#, "one\ntwo \"three\""),
    ] {
        assert_eq!(parse_document(&format!("command = {written}")).unwrap()["command"].as_str(), Some(meant));
    }
}
