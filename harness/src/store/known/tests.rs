use super::*;

fn finding(changed: bool) -> Finding {
    let json = serde_json::json!({"kind": "lost-key", "cause": "overflow", "length": 0,
        "case": {"capacity": 4, "ops": []}, "file": "cases/old/a.json", "changed": changed});
    serde_json::from_value(json).unwrap()
}

fn lists(entry: &str, finding: &Finding) -> bool {
    KnownFailures::parse(entry).unwrap().lists(finding)
}

#[test]
fn an_entry_is_a_kind_a_cause_or_the_end_of_a_path() {
    for entry in ["lost-key", "lost-key/overflow # why", "a", "./old/a.json"] {
        assert!(lists(entry, &finding(false)), "{entry}");
    }
    for entry in ["crash", "lost-key/add", "overflow", "old", "# a", "ld/a.json"] {
        assert!(!lists(entry, &finding(false)), "{entry}");
    }
}

#[test]
fn a_file_s_name_does_not_excuse_another_fault() {
    assert!(!lists("a.json", &finding(true)));
    assert!(lists("lost-key/overflow", &finding(true)));
}

#[test]
fn an_entry_that_names_nothing_is_refused_with_its_line() {
    for entry in ["./", ".", "/", ".."] {
        let error = KnownFailures::parse(&format!("crash\n\n{entry}")).err().unwrap();
        assert!(error.starts_with("line 3: "), "{error}");
    }
}

#[test]
fn only_a_bare_kind_covers_all_of_its_causes() {
    let known = KnownFailures::parse("crash\nlost-key/overflow").unwrap();
    assert!(known.lists_all(Kind::Crash) && !known.lists_all(Kind::LostKey));
    assert_eq!(known.unmatched(&[finding(false)]).collect::<Vec<_>>(), ["crash"]);
}

#[test]
fn a_momentary_entry_excuses_only_a_key_that_comes_back() {
    let mut race = finding(false);
    assert!(!lists("lost-key/race/momentary", &race));
    race.seen.momentary = true;
    assert!(lists("lost-key/race/momentary", &race));
}
