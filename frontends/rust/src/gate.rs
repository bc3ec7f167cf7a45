//! The capability gate as `const` code, so that `cargo check` runs it.

use crate::definition::{Hole, Target};
use crate::{Entry, Input};
use typeshade_core::capability::{Feature, Lowering, Mask, Profile};
use typeshade_core::ir::Stage;
use typeshade_core::{Capability, Enable};

/// `for` over a slice, which `const` code does not have yet.
macro_rules! each {
    ($item:pat in $slice:expr => $body:block) => {
        let mut rest: &[_] = $slice;
        while let [$item, tail @ ..] = rest {
            rest = tail;
            $body
        }
    };
}

pub(crate) use each;

/// What a function and all that it calls need.
#[derive(Clone, Copy)]
pub struct Needs {
    /// The function's own name.
    name: &'static str,
    pub(crate) mask: Mask,
    /// For each capability in `mask`, the first function that needs it.
    culprits: [&'static str; Capability::ALL.len()],
    /// The targets that every raw statement has a text for, as [`target_bit`]s.
    spelled: u64,
    /// The last function whose raw statement left a target out.
    raw_culprit: &'static str,
}

impl Needs {
    /// Those of the function with this name and these holes.
    pub const fn of(name: &'static str, holes: &[Hole]) -> Self {
        let mut needs = Self {
            name,
            mask: Mask::NONE,
            culprits: [""; Capability::ALL.len()],
            spelled: !0,
            raw_culprit: "",
        };
        each!(hole in holes => {
            if !hole.live {
                continue;
            }
            if !hole.needs.is_empty() {
                needs.add(hole.needs, &[name; Capability::ALL.len()]);
            }
            if let Some(callee) = hole.deep {
                needs.add(callee.mask, &callee.culprits);
                needs.spell(callee.spelled, callee.raw_culprit);
            } else if let Target::Raw(spellings) = hole.target {
                let mut spelled = 0;
                each!((target, _) in spellings => { spelled |= target_bit(target) });
                needs.spell(spelled, name);
            }
        });
        needs
    }

    const fn add(&mut self, mask: Mask, culprits: &[&'static str; Capability::ALL.len()]) {
        if mask.is_empty() {
            return;
        }
        each!(capability in Capability::ALL => {
            if mask.has(*capability) && !self.mask.has(*capability) {
                self.culprits[*capability as usize] = culprits[*capability as usize];
            }
        });
        self.mask = self.mask.or(mask);
    }

    const fn spell(&mut self, spelled: u64, culprit: &'static str) {
        if self.spelled & !spelled != 0 {
            (self.spelled, self.raw_culprit) = (self.spelled & spelled, culprit);
        }
    }

    pub(crate) const fn culprit(&self, capability: Capability) -> &'static str {
        self.culprits[capability as usize]
    }
}

/// A bit for a target's id. Should two share one, the gate at run time still tells them apart.
const fn target_bit(id: &str) -> u64 {
    let mut hash = 0;
    each!(byte in id.as_bytes() => { hash = (hash * 31 + *byte as u32) % 61 });
    1 << hash
}

pub(crate) const fn same_text(a: &str, b: &str) -> bool {
    let (mut a, mut b) = (a.as_bytes(), b.as_bytes());
    while let ([x, more_a @ ..], [y, more_b @ ..]) = (a, b)
        && *x == *y
    {
        (a, b) = (more_a, more_b);
    }
    a.is_empty() && b.is_empty()
}

impl Entry {
    /// What the entry needs that none of these lowerings takes away.
    pub(crate) const fn needs(&self, lowerings: &[Lowering]) -> Needs {
        let mut needs = *self.function.deep.expect("an entry is a function");
        let is_lowered = self.portable && Lowering::KernelToFragment.is_among(lowerings);
        let is_compute = matches!(self.stage, Stage::Compute) && !is_lowered;
        let mut own = self.outputs.with(Capability::Compute, is_compute);
        each!(input in self.inputs => {
            if let Input::Stage(.., mask) = input {
                own = own.or(*mask);
            }
        });
        if is_lowered {
            needs.mask = needs.mask.without(Capability::StorageBuffer);
        }
        let keeps_storage =
            needs.mask.reads_storage() && !Lowering::StorageToTexture.is_among(lowerings);
        needs.add(
            own.with(Capability::StorageBuffer, keeps_storage),
            &[needs.name; Capability::ALL.len()],
        );
        needs
    }
}

/// Text built at compile time. What does not fit is left off.
struct Message([u8; 4096], usize);

impl Message {
    const fn new() -> Self {
        Self([0; 4096], 0)
    }

    const fn add(&mut self, parts: &[&str]) {
        each!(part in parts => {
            if self.1 + part.len() <= self.0.len() {
                each!(byte in part.as_bytes() => {
                    self.0[self.1] = *byte;
                    self.1 += 1;
                });
            }
        });
    }

    /// Starts a refusal.
    const fn refuse(&mut self, profile: &Profile, what: &[&str]) {
        self.add(&[if self.1 == 0 { "" } else { "\n" }, "SD0030: ", profile.id, " cannot spell "]);
        self.add(what);
    }

    const fn needed_by(&mut self, culprit: &str, entry: &str) {
        if !same_text(culprit, entry) {
            self.add(&[", needed by `", culprit, "`, reached from entry `", entry, "`"]);
        } else {
            self.add(&[", needed by entry `", entry, "`"]);
        }
    }

    #[track_caller]
    const fn fail_if_any(&self) {
        if let Ok(text) = str::from_utf8(self.0.split_at(self.1).0) {
            assert!(text.is_empty(), "{}", text);
        }
    }
}

/// Stops the compilation with SD0030 unless the target can spell all that a module needs.
#[track_caller]
pub const fn gate(profile: &Profile, enables: &[Enable], entries: &[&Entry]) {
    let (mut message, mut settled) = (Message::new(), Mask::NONE);
    each!((feature, _) in profile.features => {
        if let Feature::Capability(capability) = feature {
            settled = settled.with(*capability, true);
        }
    });
    each!(entry in entries => {
        let needs = entry.needs(profile.lowerings);
        each!(capability in Capability::ALL => {
            if needs.mask.has(*capability) && !settled.has(*capability) {
                message.refuse(profile, &["`", capability.name(), "`"]);
                message.needed_by(needs.culprit(*capability), needs.name);
                message.add(&["; ", capability.instead()]);
                settled = settled.with(*capability, true);
            }
        });
        if needs.spelled & target_bit(profile.id) == 0 {
            message.refuse(profile, &["a raw statement"]);
            message.needed_by(needs.raw_culprit, needs.name);
            message.add(&["; give it a text for `", profile.id, "`"]);
        }
    });
    each!(enable in enables => {
        if !settled.has(enable.capability()) {
            message.refuse(profile, &["`", enable.capability().name(), "`, which the module declares"]);
        }
    });
    message.fail_if_any();
}

/// The capability as one to declare. Stops the compilation if it can only be derived.
#[track_caller]
pub const fn declarable(capability: Capability) -> Enable {
    each!(enable in Enable::ALL => {
        if enable.capability() as u32 == capability as u32 {
            return *enable;
        }
    });
    let mut message = Message::new();
    message.add(&[
        "`",
        capability.name(),
        "` cannot be declared: it is derived from ",
        capability.derived_from(),
        ", so leave it out",
    ]);
    message.fail_if_any();
    unreachable!()
}
