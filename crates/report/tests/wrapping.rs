use primed_report::wrap;

#[track_caller]
fn check(flat: &str, width: usize, lines: &[&str]) {
    assert_eq!(wrap(flat, width), lines.join("\n"));
}

#[test]
fn a_value_breaks_only_beyond_the_width() {
    check("{1, 2..3, -4}", 13, &["{1, 2..3, -4}"]);
    check("{1, 2..3, -4}", 12, &["{ 1,", "  2..3,", "  -4 }"]);
}

#[test]
fn the_last_item_leaves_room_for_the_closing_bracket() {
    check("<<{10, 20}, {10, 20}>>", 13, &["<< {10, 20},", "   { 10,", "     20 } >>"]);
}

#[test]
fn a_long_value_hangs_below_its_key() {
    check("[a |-> 1, b |-> <<100, 200>>]", 20, &["[ a |-> 1,", "  b |->", "      <<100, 200>> ]"]);
    check("(<<100, 200>> :> a @@ 2 :> b)", 16, &["( << 100,", "     200 >> :>", "      a @@", "  2 :> b )"]);
}

#[test]
fn a_powerset_ends_in_a_space() {
    check("SUBSET {100, 200}", 12, &["SUBSET { 100,", "   200 } "]);
}

#[test]
fn width_is_not_counted_in_bytes() {
    check(r#"{"äö", "日本"}"#, 12, &[r#"{"äö", "日本"}"#]);
}

#[test]
fn one_unreadable_part_keeps_the_whole_value_flat() {
    for part in ["m_1", "[a_b |-> 1]", r#""a\"b""#, "-1..2", "SUBSET (1..7)", "Seq({1})", "[S -> T]", "{", "\"", ""] {
        let flat = format!("<<1, {part}, 2>>");
        check(&flat, 5, &[&flat]);
    }
    let deep = "{".repeat(100_000) + &"}".repeat(100_000);
    check(&deep, 80, &[&deep]);
}
