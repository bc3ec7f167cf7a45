//! The one table of diagnostic codes.

use std::fmt;

macro_rules! codes {
    ($($number:literal $name:ident $meaning:literal)*) => {
        /// What kind of problem a diagnostic reports. Prints as `SD0030`; never renumbered.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize), borsh(use_discriminant = false))]
        #[non_exhaustive]
        pub enum Code {
            $(#[doc = $meaning] $name = $number,)*
        }

        impl Code {
            /// Every code, in order.
            pub const ALL: &[Self] = &[$(Self::$name),*];

            /// One sentence on what the code means.
            pub fn meaning(self) -> &'static str {
                match self {
                    $(Self::$name => $meaning,)*
                }
            }
        }
    };
}

codes! {
    1 TypeMismatch "An operand, argument or result has the wrong type."
    2 InvalidType "A type cannot exist, or cannot be used in this place."
    3 ForeignHandle "A value or handle belongs to another function or module, or to none."
    4 OutOfScope "A value is used outside the block that made it."
    5 NotWritable "A write goes to something that is read-only."
    6 ControlFlow "A `break`, `continue`, `return`, loop or `switch` arm is not allowed as written."
    7 MissingReturn "A function with a result can end without returning one."
    8 NonFinite "A constant of the builder or of WGSL, or the default of an override, is infinite or NaN."
    9 BadConstant "An operand must be a constant within a certain range."
    10 IndexOutOfRange "A constant index is past the end."
    11 TooLarge "The module passes a limit of size or nesting."
    12 BadRawStatement "A raw statement has an operand that cannot be written into it."
    13 Aliased "One variable is passed by reference twice, and the callee may write it."
    14 NotAShader "Rust that compiles has no meaning in a shader."
    15 Diverges "The CPU and the GPU would run different functions."
    20 BindingClash "Two resources of one pipeline share a group and binding."
    21 BadInterface "An entry has an input, an output or a workgroup size that its stage does not allow."
    22 StageMismatch "No vertex entry supplies what a fragment entry reads."
    23 BadEntry "An entry is unknown or declared twice, or there is none."
    24 BadOverride "An override is unknown, is declared twice, or has no value that fits."
    30 Unsupported "The target cannot spell a capability or a raw statement. Names each capability and what needs it."
    31 UnknownCapability "A text is not the id of a capability."
    40 NotWgsl "A file is not UTF-8, or still has a preprocessor's lines."
    41 InvalidWgsl "WGSL does not parse, or breaks a rule of the language."
    42 NotWebGpu "WGSL uses an extension of native wgpu, which WebGPU lacks."
    43 File "A file cannot be read or written."
    108 WrongStage "A built-in or variable is reached from a stage that does not have it."
    109 FragmentOnly "A fragment-only built-in is reached from another stage."
    110 PortableNotCompute "`portable` on an entry that is not compute."
    111 OutsidePortableTier "A portable kernel is outside the tier."
    112 NonUniform "A derivative, a barrier or a subgroup call is where control flow may differ between invocations."
    200 NoDevice "No driver gave a device."
    201 DeviceLacks "The device lacks a feature or limit that the module needs."
    202 BadResource "A resource given to a host is missing, or does not fit its binding."
    203 Driver "The driver refused a shader or a command."
    204 DeviceLost "The device was lost or closed, and its record and resources with it."
    205 LoopCut "The driver ended a kernel's loop early, so there is no result."
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "SD{:04}", *self as u16)
    }
}

serialize_as_text!(Code);
