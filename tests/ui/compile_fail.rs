//! Each file in `cases` has mistakes, and the file beside it has what rustc says of them.

#[test]
fn most_mistakes_are_rustc_errors() {
    trybuild::TestCases::new().compile_fail("cases/*.rs");
}
