//! The methods that run an iterator.

use super::*;

impl Lowerer<'_> {
    /// Runs an iterator to its end, or until the method has its answer.
    pub(super) fn consume(&mut self, name: &'static str, result: Type, mut args: Vec<Val>) -> Flow {
        let (items, visit) = (args[0].clone(), args.pop().ok_or(Stop)?);
        let first = match name {
            "find" | "position" => return self.search(items, visit, name == "position"),
            "for_each" => {
                let ran = self.each(items, "i", "", &mut |this, item| {
                    this.frame.already_named = None;
                    this.apply(visit.clone(), vec![item]).map(drop)
                });
                return ran.map(|()| Val::UNIT);
            }
            "fold" => self.stored(args.swap_remove(1))?,
            "count" => self.b.zero(Type::U32),
            "sum" if result.scalar().is_some() => self.b.zero(result),
            "sum" => return self.refuse("take the `sum` of these", "use `fold`"),
            "product" => self.b.number(result, 1),
            _ => self.boolean(name == "all"),
        };
        let so_far = self.b.var(if name == "fold" { "folded" } else { name }, first);
        self.each(items, "i", "", &mut |this, item| {
            this.frame.already_named = None;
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
                    Val::Data(this.b.binary(op, old, item))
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
        Ok(self.settled(Val::Place(so_far)))
    }

    /// The first item that passes `test`, or its position.
    fn search(&mut self, mut items: Val, test: Val, wants_position: bool) -> Flow {
        if wants_position {
            items = Val::Parts(Form::Iterator("enumerate"), vec![items]);
        }
        let found = self.b.var_zeroed("found", Type::Void);
        self.each(items, "i", "", &mut |this, item| {
            this.frame.already_named = None;
            let (answer, item) = match wants_position {
                true => (this.part(item.clone(), 0)?, this.part(item, 1)?),
                false => (item.clone(), item),
            };
            let (passes, yes) = (this.passes(&test, item)?, this.boolean(true));
            this.b.begin_if(passes);
            let stored =
                this.option(yes, answer).and_then(|some| this.store(Val::Place(found), some));
            this.b.break_();
            this.b.end();
            stored
        })?;
        Ok(self.settled(Val::Place(found)))
    }

    /// What a closure says of an item.
    pub(super) fn passes(&mut self, test: &Val, item: Val) -> Flow<Id> {
        let outcome = self.apply(test.clone(), vec![item])?;
        self.read(outcome)
    }
}
