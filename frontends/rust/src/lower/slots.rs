//! Gives a group and a binding to each resource whose author named none.

use crate::{Entry, Input, Resource};
use typeshade_core::data::Declaration;
use typeshade_core::ir::{Slot, Space, Type};

/// The slots of one module. A resource has the same one in every entry that declares it alike.
#[derive(Default)]
pub(super) struct Slots {
    /// Those that an author named, and those given out so far.
    taken: Vec<Slot>,
    groups_in_use: Vec<u32>,
    resources: Vec<((&'static str, Type, Space), Slot)>,
    groups: Vec<(&'static Declaration, u32)>,
}

impl Slots {
    pub fn new(entries: &[&Entry]) -> Self {
        let mut slots = Self::default();
        for input in entries.iter().flat_map(|entry| entry.inputs) {
            match *input {
                Input::Resource(resource) => slots.reserve(resource.group, &[resource]),
                Input::Group(Some(group), fields, _) => slots.reserve(group, fields),
                _ => {}
            }
        }
        slots
    }

    fn reserve(&mut self, group: u32, resources: &[Resource]) {
        self.groups_in_use.push(group);
        let named = resources.iter().filter_map(|resource| resource.binding);
        self.taken.extend(named.map(|binding| Slot { group, binding }));
    }

    /// The number of a bind group: the first that no other has.
    pub fn group_of(&mut self, declaration: &'static Declaration) -> u32 {
        let is_same = |known: &Declaration| known.rust_name() == declaration.rust_name();
        if let Some(&(_, group)) = self.groups.iter().find(|(known, _)| is_same(known)) {
            return group;
        }
        let group = first_free(|group| self.groups_in_use.contains(&group));
        self.groups_in_use.push(group);
        self.groups.push((declaration, group));
        group
    }

    pub fn slot_of(&mut self, resource: &Resource, ty: Type) -> Slot {
        let group = resource.group;
        if let Some(binding) = resource.binding {
            self.taken.push(Slot { group, binding });
            return Slot { group, binding };
        }
        let key = (resource.name, ty, resource.space);
        let known =
            self.resources.iter().find(|(known, slot)| *known == key && slot.group == group);
        if let Some(&(_, slot)) = known {
            return slot;
        }
        let binding = first_free(|binding| self.taken.contains(&Slot { group, binding }));
        let slot = Slot { group, binding };
        self.taken.push(slot);
        self.resources.push((key, slot));
        slot
    }
}

pub(super) fn first_free(is_taken: impl Fn(u32) -> bool) -> u32 {
    (0..).find(|&number| !is_taken(number)).unwrap_or_default()
}
