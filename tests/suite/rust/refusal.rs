//! Rust that compiles, and that a shader must refuse rather than get wrong.

/// Checks that each expression of a `u32` named `$n` is refused with a code and these words.
macro_rules! refused {
    (|$n:ident| $($code:ident $words:literal: $body:expr;)*) => {$({
        #[shader(fragment)]
        #[allow(unused_variables)]
        fn entry(#[location(0)] $n: u32) -> u32 {
            $body
        }
        let Err(error) = (module! { entries: [entry] }) else {
            panic!("`{}` is not refused", stringify!($body));
        };
        assert_eq!(Vec::from_iter(error.codes()), [Code::$code], "{error}");
        assert!(error.to_string().contains($words), "{error}");
    })*};
}
