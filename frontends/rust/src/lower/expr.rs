//! Expressions that are neither calls, operators nor control flow.

use super::flow::Dest;
use super::*;
use typeshade_core::data::Declaration;

/// The longest `[x; N]` that is written out in full.
const LISTED: u32 = 8;

impl Lowerer<'_> {
    /// Lowers an expression. A variable or a field of one is left as a place.
    pub(super) fn expr(&mut self, node: Node) -> Flow {
        self.at(node);
        // These are on most paths to a call. Keeping the rest out of this frame lets a call graph be
        // deeper before it fills the stack.
        match node.kind {
            NodeKind::Unary
            | NodeKind::Binary
            | NodeKind::Update
            | NodeKind::Cast
            | NodeKind::And
            | NodeKind::Or => self.operator(node),
            NodeKind::Call => self.call(node),
            NodeKind::Method => self.method(node),
            _ => self.other_expr(node),
        }
    }

    fn other_expr(&mut self, node: Node) -> Flow {
        let data = |id| Ok(Val::Data(id));
        match node.kind {
            NodeKind::Local | NodeKind::Field | NodeKind::Deref | NodeKind::Index => {
                self.place(node, Access::Read)
            }
            NodeKind::Bool
            | NodeKind::Int
            | NodeKind::U32
            | NodeKind::Usize
            | NodeKind::Float
            | NodeKind::F32
            | NodeKind::F64 => self.literal(node, None).map(|id| self.as_written(node, id)),
            NodeKind::UsizeBits => {
                self.at(node);
                self.depend_on_width();
                data(self.b.number(Type::U32, 64))
            }
            NodeKind::Constant => self.constant(node).map(|id| self.as_written(node, id)),
            NodeKind::Zero => {
                let ty = self.hole_type(node)?;
                data(self.b.zero(ty))
            }
            NodeKind::Absent => Ok(Val::UNIT),
            NodeKind::Tuple => Ok(Val::Parts(Form::Tuple, self.values(node.children())?)),
            NodeKind::Range => {
                Ok(Val::Parts(Form::Range(node.text == "closed"), self.values(node.children())?))
            }
            NodeKind::Array => {
                let elements =
                    self.values(node.children())?.into_iter().map(|element| self.stored(element));
                let elements = elements.collect::<Flow<Vec<_>>>()?;
                self.array(&elements)
            }
            NodeKind::Repeat => self.repeat(node),
            NodeKind::Some => {
                let (value, yes) = (self.value(node.parts::<1>()[0])?, self.boolean(true));
                self.option(yes, value)
            }
            NodeKind::Construct => self.construct(node),
            NodeKind::SelfValue => {
                let values = self.values(node.children())?;
                self.regroup(self.frame.subject.ty, values).map(Val::Data)
            }
            NodeKind::Ref | NodeKind::RefMut => {
                let is_mutable = node.kind == NodeKind::RefMut;
                let place = self.place(node.parts::<1>()[0], Access::write_if(is_mutable))?;
                self.at(node);
                self.borrow(place, is_mutable)
            }
            NodeKind::Assign => {
                let [place, value] = node.parts();
                let value = self.value(value)?;
                self.assign(place, value).map(|()| Val::UNIT)
            }
            NodeKind::Intrinsic => self.library_intrinsic(node),
            NodeKind::Raw => self.raw(node),
            NodeKind::Closure => self.closure(node),
            NodeKind::Item
            | NodeKind::Glam
            | NodeKind::Library
            | NodeKind::Swap
            | NodeKind::Replace
            | NodeKind::FromFn => Ok(self.code(node, Vec::new())),
            NodeKind::Unknown => self.refuse(
                &format!("use `{}` here", node.text),
                "pass a function as an argument, or name a constant in capitals",
            ),
            _ => self.flow(node, Dest::Value("chosen")),
        }
    }

    /// Lowers an expression, and reads it if it is a place.
    pub(super) fn value(&mut self, node: Node) -> Flow {
        let val = self.expr(node)?;
        Ok(self.settled(val))
    }

    pub(super) fn values(&mut self, nodes: impl Iterator<Item = Node>) -> Flow<Vec<Val>> {
        nodes.map(|node| self.value(node)).collect()
    }

    /// Lowers an expression to one IR value, through any reference.
    pub(super) fn operand(&mut self, node: Node) -> Flow<Id> {
        let val = self.expr(node)?;
        self.read(val)
    }

    fn only_child(&mut self, node: Node) -> Flow {
        let val = self.expr(node.parts::<1>()[0])?;
        self.at(node);
        Ok(val)
    }

    pub(super) fn hole_type(&mut self, node: Node) -> Flow<Type> {
        let Target::Type(describe) = self.target(node) else { return Err(Stop) };
        self.type_of(describe)
    }

    /// A literal. One with no hole and no suffix has the type `beside` it.
    pub(super) fn literal(&mut self, node: Node, beside: Option<Type>) -> Flow<Id> {
        let float_beside = beside.filter(|&ty| self.stand_in(ty).is_float());
        let ty = match node.kind {
            NodeKind::Bool => return Ok(self.boolean(node.text == "true")),
            NodeKind::U32 => Type::U32,
            NodeKind::Usize => Type::U64,
            NodeKind::F32 | NodeKind::F64 => self.float_type(node.kind == NodeKind::F64),
            _ if node.number.is_some() => self.hole_type(node)?,
            NodeKind::Float => {
                float_beside.unwrap_or_else(|| self.float_type(self.frame.subject.is_double))
            }
            _ => beside.unwrap_or(Type::I32),
        };
        let literal = match ty {
            _ if self.is_double(ty) => node.text.parse().ok().map(|number| self.number(ty, number)),
            _ if ty.is_float() => {
                node.text.parse::<f32>().ok().map(|number| self.b.number(ty, number))
            }
            // With its lint allowed, `0xffff_ffff` is an `i32` too.
            _ => node.text.parse::<i128>().ok().map(|number| {
                let spare = 128 - self.width(ty, self.hole(node).map_or(0, |hole| hole.bits));
                self.integer(
                    ty,
                    if self.is_signed(ty) {
                        number << spare >> spare
                    } else {
                        number & (u128::MAX >> spare) as i128
                    },
                )
            }),
        };
        match literal {
            Some(literal) => Ok(literal),
            None => self.refuse(&format!("hold {}", node.text), "use a number that fits its type"),
        }
    }

    pub(super) fn constant(&mut self, node: Node) -> Flow<Id> {
        let Target::Constant(number) = self.target(node) else { return Err(Stop) };
        let (ty, words) = self.computed(self.frame.def.constants[number])?;
        self.doubles.note_name(self.holds_f64(ty));
        // A `bool` mostly turns code off, and then leaves nothing to name.
        if node.text.is_empty() || ty == Type::BOOL {
            return Ok(self.b.literal(ty, words));
        }
        let constant = self.b.add_constant(node.text, ty, words);
        Ok(self.b.constant(constant))
    }

    fn repeat(&mut self, node: Node) -> Flow {
        let element = self.only_child(node)?;
        let (element, length) = (self.stored(element)?, self.length(node));
        if self.is_zero(element) {
            let ty = self.b.array(self.b.ty(element), Some(Extent::Fixed(length)));
            return Ok(Val::Data(self.b.zero(ty)));
        }
        self.tabulate(length, &mut |_, _| Ok(Val::Data(element)))
    }

    pub(super) fn length(&self, node: Node) -> u32 {
        if let Target::Length(length) = self.target(node) {
            length.try_into().unwrap_or(u32::MAX)
        } else {
            0
        }
    }

    /// An array with what `make` yields for each index, in order.
    pub(super) fn tabulate(
        &mut self,
        length: u32,
        make: &mut dyn FnMut(&mut Self, Id) -> Flow,
    ) -> Flow {
        let mut element =
            |this: &mut Self, index| make(this, index).and_then(|element| this.stored(element));
        if length <= LISTED {
            let each = (0..length).map(|index| {
                let index = self.b.u64(index.into());
                element(self, index)
            });
            let elements = each.collect::<Flow<Vec<_>>>()?;
            return self.array(&elements);
        }
        let items = self.b.var_zeroed("items", Type::Void);
        let end = self.b.u64(length.into());
        self.count(end, "i", "", &mut |this, index| {
            let value = element(this, index)?;
            let ty = this.b.array(this.b.ty(value), Some(Extent::Fixed(length)));
            this.b.set_var_type(items, ty);
            let place = this.b.index(items, index);
            this.b.store(place, value);
            Ok(())
        });
        Ok(Val::Data(self.b.load(items)))
    }

    /// The declaration in a node's hole, and the number of the variant that the node names.
    pub(super) fn variant(
        &mut self,
        node: Node,
    ) -> Flow<(&'static Declaration, usize, Option<TypeOf>)> {
        let Target::Declared(declaration, ty, is_own_name) = self.target(node) else {
            return Err(Stop);
        };
        let name = node.text.split(':').next().unwrap_or_default().trim_start_matches("r#");
        if !declaration.is_enum() {
            return Ok((declaration, 0, ty));
        }
        let is_own_name = is_own_name.is_none_or(|number| {
            let answer = self.frame.def.constants[number](&mut Types::default());
            answer.is_ok_and(|(_, words)| words[0] != 0)
        });
        match declaration.variants.iter().position(|variant| is_own_name && variant.name == name) {
            Some(variant) => Ok((declaration, variant, ty)),
            None => self.refuse(
                &format!("tell which variant of `{}` `{name}` is", declaration.name),
                "write the variant's own name",
            ),
        }
    }

    fn construct(&mut self, node: Node) -> Flow {
        let made = self.construct_any(node)?;
        if let Val::Parts(Form::Struct(declaration), fields) = &made {
            self.needs_no_drop(declaration, fields)?;
        }
        Ok(made)
    }

    /// As [`construct`](Self::construct), for a value that may have a `Drop`.
    pub(super) fn construct_any(&mut self, node: Node) -> Flow {
        let (declaration, variant, ty) = self.variant(node)?;
        let fields = declaration.variants[variant].fields;
        let mut given = vec![None; fields.len()];
        for (at, child) in node.children().enumerate() {
            match child.kind {
                NodeKind::Named => {
                    let at =
                        fields.iter().position(|field| field.name == child.text).ok_or(Stop)?;
                    given[at] = Some(self.value(child.parts::<1>()[0])?);
                }
                NodeKind::Rest => {
                    let rest = self.only_child(child)?;
                    for (field, value) in
                        fields.iter().zip(&mut given).filter(|(_, value)| value.is_none())
                    {
                        let kept = self.field(rest.clone(), field.name)?;
                        *value = Some(self.settled(kept));
                    }
                }
                _ => given[at] = Some(self.value(child)?),
            }
        }
        self.at(node);
        let given: Vec<Val> = given.into_iter().flatten().collect();
        let Some(ty) = ty else { return Ok(Val::Parts(Form::Struct(declaration), given)) };
        let (ty, given) = (
            self.type_of(ty)?,
            given.into_iter().map(|value| self.stored(value)).collect::<Flow<Vec<_>>>()?,
        );
        if !declaration.is_enum() {
            return Ok(Val::Data(self.b.construct(ty, &given)));
        }
        Ok(Val::Data(self.enumerated(ty, variant, declaration.first_member(variant), &given)))
    }

    /// A variant of an enum whose fields start at the member `first`. The other members are zero.
    pub(super) fn enumerated(&mut self, ty: Type, variant: usize, first: u32, fields: &[Id]) -> Id {
        let types: Vec<Type> = self.b.program().types.parts(ty).collect();
        let members = (0_u32..).zip(types).map(|(at, ty)| {
            match at.checked_sub(first).and_then(|at| fields.get(at as usize)) {
                Some(&field) => field,
                None if at == 0 => self.b.number(ty, variant as u32),
                None => self.b.zero(ty),
            }
        });
        let members: Vec<Id> = members.collect();
        self.b.construct(ty, &members)
    }
}
