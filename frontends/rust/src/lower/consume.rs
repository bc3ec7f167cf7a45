//! The methods that run an iterator.

use super::*;

impl Lowerer<'_> {
    /// Runs an iterator to its end, or until the method has its answer.
    pub(super) fn consume(
        &mut self,
        name: &'static str,
        result: Subject,
        mut args: Vec<Val>,
    ) -> Flow {
        let (items, visit) = (args[0].clone(), args.pop().ok_or(Stop)?);
        let first = match name {
            "next" => return self.search(items, None, false),
            "find" | "position" => return self.search(items, Some(visit), name == "position"),
            "count" if self.is_sequence(&items) => return self.item_count(&items).map(Val::Data),
            "reduce" => return self.reduce(items, &visit),
            "for_each" => {
                let ran = self.visit(items, &mut |this, item| {
                    this.apply(visit.clone(), vec![item]).map(drop)
                });
                return ran.map(|()| Val::UNIT);
            }
            "fold" => self.stored(args.swap_remove(1))?,
            "count" => self.b.zero(Type::U32),
            "sum" => self.b.zero(result.ty),
            "product" => self.number(result.ty, 1.0),
            _ => self.boolean(name == "all"),
        };
        let so_far = self.b.var(if name == "fold" { "folded" } else { name }, first);
        self.visit(items, &mut |this, item| {
            let next = match name {
                "any" | "all" => this.apply(visit.clone(), vec![item])?,
                "fold" => {
                    let old = this.settled(Val::Place(so_far));
                    this.apply(visit.clone(), vec![old, item])?
                }
                _ => {
                    let item = if name == "count" {
                        this.b.number(Type::U32, 1)
                    } else {
                        this.read(item)?
                    };
                    let op = if name == "product" { BinaryOp::Multiply } else { BinaryOp::Add };
                    let old = this.b.load(so_far);
                    let total = this.binary_of(op, old, item)?;
                    Val::Data(this.wrapped(total, if name == "count" { 0 } else { result.bits }))
                }
            };
            this.store(Val::Place(so_far), next)?;
            if matches!(name, "any" | "all") {
                let found = this.b.load(so_far);
                let undecided =
                    if name == "all" { found } else { this.b.unary(UnaryOp::Not, found) };
                this.b.while_(undecided);
            }
            Ok(())
        })?;
        let outcome = self.b.load(so_far);
        Ok(Val::Data(if name == "count" { self.b.to_u64(outcome) } else { outcome }))
    }

    /// The first item that passes `test`, if there is a test, or the position of that item.
    fn search(&mut self, mut items: Val, test: Option<Val>, wants_position: bool) -> Flow {
        if wants_position {
            items = Val::Parts(Form::Iterator("enumerate"), vec![items]);
        }
        let found = self.b.var_zeroed("found", Type::Void);
        self.visit(items, &mut |this, item| {
            let (answer, item) = match wants_position {
                true => (this.part(item.clone(), 0)?, this.part(item, 1)?),
                false => (item.clone(), item),
            };
            let yes = this.boolean(true);
            let passes = test.as_ref().map_or(Ok(yes), |test| this.passes(test, item))?;
            this.b.begin_if(passes);
            let stored =
                this.option(yes, answer).and_then(|some| this.store(Val::Place(found), some));
            this.b.break_();
            this.b.end();
            stored
        })?;
        Ok(self.settled(Val::Place(found)))
    }

    /// `fold` from the first item, if there is one.
    fn reduce(&mut self, items: Val, combine: &Val) -> Flow {
        let so_far = self.b.var_zeroed("reduced", Type::Void);
        self.visit(items, &mut |this, item| {
            let (item, yes) = (this.settled(item), this.boolean(true));
            let first = this.option(yes, item.clone())?;
            this.b.set_var_type(so_far, this.ty(&first));
            let [is_some, value] = [0, 1].map(|at| this.b.part(so_far, at));
            let has_started = this.b.load(is_some);
            this.b.begin_if(has_started);
            let old = this.settled(Val::Place(value));
            let combined = this.apply(combine.clone(), vec![old, item]);
            let combined = combined.and_then(|next| this.store(Val::Place(value), next));
            this.b.begin_else();
            let started = this.store(Val::Place(so_far), first);
            this.b.end();
            combined.and(started)
        })?;
        Ok(self.settled(Val::Place(so_far)))
    }

    /// As [`each`](Self::each), with a counter that has none of the author's names.
    fn visit(&mut self, items: Val, body: &mut dyn FnMut(&mut Self, Val) -> Flow<()>) -> Flow<()> {
        self.each(items, "i", "", &mut |this, item| {
            this.frame.already_named = None;
            body(this, item)
        })
    }

    /// What a closure says of an item.
    pub(super) fn passes(&mut self, test: &Val, item: Val) -> Flow<Id> {
        let outcome = self.apply(test.clone(), vec![item])?;
        self.read(outcome)
    }
}
