use super::testing::criterion;
use super::*;
use crate::abalone::testing::at;

fn refusal(text: &str) -> String {
    parse(text, |name| (name == "center").then(|| "a built-in term".into())).unwrap_err().describe(text)
}

fn file(body: &str) -> String {
    format!("version 1\ncriterion mine \"Mine\" {{\n  {body}\n}}\n")
}

/// Worked out by hand. The mover has a1, a2, a3 and b2 and has lost two; the enemy has a4, a5 and e5 and has lost one.
#[test]
fn expressions_mean_what_they_do_in_javascript() {
    let board = at("2a123b2_1a45e5").board;
    for (expression, expected) in [
        ("count(own & edge | enemy & e5)", [4.0, 2.0]),
        ("count(own & allies >= 2)", [3.0, 0.0]),
        ("1 + 2 * lost - made - 1", [3.0, 0.0]),
        ("lost > 1 && made == 1 || lead > 5", [1.0, 0.0]),
        ("lost == 1 ? 10 : lost === 2 ? -lead : 30", [1.0, 10.0]),
        ("[5, 6][lead] + [7, 8][lost]", [13.0, 14.0]),
        ("Math.max(lead, 0) + abs(lead)", [1.0, 2.0]),
        ("count(own & i9)", [1.0, 1.0]),
        ("pushes(3, 2) + 10 * count(own & ejectable) + 100 * count(own & pushable)", [1.0, 210.0]),
        ("shape(\"o o\")", [4.0, 1.0]),
        ("shape(\"ooxx#\")", [1.0, 0.0]),
        ("shape(\"o o\", edge)", [2.0, 1.0]),
        ("count(own & core) + 10 * count(own & middle) + 100 * count(own & rim)", [400.0, 211.0]),
        ("shape(\"o m\", { m: own }, inward) + 10 * shape(\"o x\", outward)", [2.0, 0.0]),
        ("shape(\"o #\", outward)", [7.0, 5.0]),
        ("shape(`\n o\no o`)", [1.0, 0.0]),
        ("eachDirection(d => count(own & step(enemy, d, 2)))", [2.0, 2.0]),
        ("sum(neighbours(enemy), own) + forEnemy(groups)", [3.0, 2.0]),
        ("count(own) / 8", [0.5, 0.375]),
    ] {
        let counted = [criterion("c", &format!("return {expression}"))];
        assert_eq!(oracle::counts(&counted, &board), [expected], "{expression}");
    }
}

#[test]
fn a_constant_that_has_the_name_of_a_newer_word_keeps_its_meaning() {
    let board = at("2a123b2_1a45e5").board;
    for word in ["core", "middle", "rim", "inward", "outward"] {
        let counted = [criterion("c", &format!("const {word} = edge return shape(\"o o\", {word})"))];
        assert_eq!(oracle::counts(&counted, &board), [[2.0, 1.0]], "{word}");
    }
}

#[test]
fn a_mistake_is_shown_at_its_place() {
    assert_eq!(
        refusal(&file("return count(ennemy & edge)")),
        "line 3, column 16: unknown name \"ennemy\"; did you mean \"enemy\"?\n    return count(ennemy & edge)\n                 ^"
    );
}

#[test]
fn each_mistake_names_its_cause() {
    let doubling: String = (1..40).map(|n| format!("const c{n} = c{0} + c{0} ", n - 1)).collect();
    let chain: String = (1..150).map(|n| format!("const c{n} = c{} ", n - 1)).collect();
    for (body, cause) in [
        ("return count(own", "line 4, column 1: expected \")\" or \",\" or an operator, found \"}\""),
        ("return count(own &)", "expected a value, found \")\""),
        ("retrun lost", "found \"retrun\"; did you mean \"return\"?"),
        ("return cuont(own)", "unknown function \"cuont\"; did you mean \"count\"?"),
        ("return own & edge", "expected a number, found cells"),
        ("return count(own && edge)", "join cells by & and |"),
        ("return count(!own)", "~cells"),
        ("return allies", "sum("),
        ("return count(lost)", "expected cells, found a number"),
        ("return pushes(2, 2)", "expected pushes(2, 1), pushes(3, 1) or pushes(3, 2)"),
        ("return 0.5 * lost", "whole number"),
        ("return lost / 2 + 1", "only the whole count"),
        ("return lost / 0", "above 0"),
        ("return lost / made", "does not depend on the board"),
        ("return count(step(own, 1))", "expected a direction"),
        ("return shape(\"o q\")", "column 19: expected o (own)"),
        ("return shape(\"o # o\")", "fits nowhere"),
        ("return shape(`\no o\no o`)", "between two cells"),
        ("return shape(\"o o\", { o: edge })", "one new letter"),
        ("return shape(`\n o\no o`, inward)", "only a row"),
        ("return shape(\"o x\", inward, outward)", "one of inward and outward"),
        ("const a = own const A = edge return lost", "defined twice"),
        ("const a = a return lost", "unknown name \"a\""),
        ("weight: 1 weight: 2 return lost", "given twice"),
        ("weight: 1,200 return lost", "ambiguous"),
        ("term: mine return lost", "one of own - enemy"),
        ("return 7", "constant: it is 7"),
        ("return count(edge) + 0 * lost", "constant: it is 24"),
        ("return lost > 6", "constant: it is 0"),
        ("return lost * 1000 * 1000", "overflows"),
        ("return lost * 99999999999999999999999", "overflows"),
        (&format!("return {}lost{}", "(".repeat(50_000), ")".repeat(50_000)), "levels of nesting"),
        (&format!("return count({}own)", "~".repeat(50_000)), "levels of nesting"),
        (&format!("return lost{}", "+1".repeat(50_000)), "1000 values"),
        (&format!("const c0 = lost > 1 {doubling} return c39"), "3000 operations"),
        (&format!("const c0 = lost {chain} return c149"), "3000 operations"),
        (&format!("return {}lost{}", "eachDirection(d => ".repeat(9), ")".repeat(9)), "3000 operations"),
        (&format!("return lost // {}", "x".repeat(MAX_SOURCE)), "4000 bytes"),
    ] {
        let found = refusal(&file(body));
        assert!(found.contains(cause) && found.len() < 700, "{}: {found}", crate::text::excerpt(body));
    }
    let good = file("return lost");
    let many: String = (0..=MAX_CRITERIA).map(|n| format!("criterion c{n} '' {{ return lost }}")).collect();
    for (text, cause) in [
        (String::new(), "expected the line \"version 1\", found the end of the file"),
        ("version 1".into(), "expected criterion"),
        ("version 2\n%%%".into(), "reads version 1 of the language, not 2"),
        (good.replace("\"Mine\" ", ""), "expected a sentence in double quotes"),
        (good.replace("Mine\"", "Mine"), "expected a double quote, found the end of the line"),
        (good.replace("mine", "center"), "center is the name of a built-in term"),
        (
            good.clone() + &good[10..].replace("mine", "MINE"),
            "line 5, column 11: MINE is the name of an earlier criterion",
        ),
        (format!("version 1 {many}"), "100 criteria"),
    ] {
        assert!(refusal(&text).contains(cause), "{text}: {}", refusal(&text));
    }
}

#[test]
fn a_file_reads_alike_as_editors_and_habits_change_it() {
    let plain = "version 1 criterion a \"It's\" { term: -own weight: -2.5 const b = own & e5 return count(b) - shape(\"o x\") }";
    let odd = "/* mine */ Version 1;\nCRITERION a “It's” {\n\tterm: −own, weight: –2,5;\n let B = Own & E5; // \"\n Return count(b,) – shape(“O X”); };";
    let [plain, odd] = [plain, odd].map(|text| {
        let read = &parse(text, |_| None).unwrap()[0];
        format!("{:?}", (&read.sentence, read.sides, read.guess, &read.count))
    });
    assert_eq!(plain, odd);
}

#[test]
fn every_listed_name_has_a_meaning_and_the_manual_has_each() {
    let manual = include_str!("../../../../docs/language.md");
    for name in words::NAMES {
        assert!(words::meaning(&name.to_lowercase(), tree::Whose::Own, None).is_some(), "{name}");
        assert!(manual.contains(&format!("`{name}")) || name.starts_with("ring"), "{name}");
    }
    let examples = manual.split("```js\n").skip(1).filter_map(|block| block.split("```").next());
    let counts = examples.filter(|block| block.contains("criterion ")).map(|block| {
        let text = format!("version 1\n{}", block.trim_start_matches("version 1"));
        parse(&text, |_| None).unwrap_or_else(|fault| panic!("{}", fault.describe(&text))).len()
    });
    assert!(counts.sum::<usize>() >= 5);
}
