//! A node graph, whose shape and types are known only at run time.

use typeshade::builder::*;
use typeshade::ir::BinaryOp;
use typeshade::prelude::*;

/// One node. It refers to earlier ones by their position.
pub enum Node {
    /// The pixel's position, from 0 to 1.
    Uv,
    /// A number.
    Number(f32),
    /// A colour.
    Color(Vec3),
    /// An operator.
    Binary(BinaryOp, usize, usize),
    /// A built-in function.
    Call(Intrinsic, Vec<usize>),
}

/// Rings around the centre.
pub fn ripples() -> Vec<Node> {
    use Node::*;
    vec![
        Uv,
        Number(0.5),
        Binary(BinaryOp::Subtract, 0, 1),
        Call(Intrinsic::Length, vec![2]),
        Number(40.0),
        Binary(BinaryOp::Multiply, 3, 4),
        Call(Intrinsic::Sin, vec![5]),
        Call(Intrinsic::Fma, vec![6, 1, 1]),
        Color(vec3(0.1, 0.2, 0.5)),
        Color(vec3(0.9, 0.8, 0.4)),
        Call(Intrinsic::Mix, vec![8, 9, 7]),
    ]
}

/// The entries `vs` and `fs`. Three vertices fill the screen with the last node's colour.
pub fn module(nodes: &[Node]) -> Result<Module, typeshade::Error> {
    let mut m = ModuleBuilder::new();
    m.vertex("vs", || {
        let index = builtin::vertex_index();
        let uv = (Expr::vec2(index & 1, index >> 1).cast::<f32>() * 2.0).named("uv");
        let clip = (uv * 2.0 - 1.0).extend(0.0).extend(1.0);
        Outputs::new("Varyings").with("clip", BuiltIn::Position, clip).with("uv", 0, uv)
    });

    m.fragment("fs", || {
        let mut values: Vec<Expr<Dynamic>> = Vec::new();
        for node in nodes {
            values.push(match node {
                Node::Uv => input::<Vec2>("uv", 0).erase(),
                Node::Number(number) => Expr::from(*number).erase(),
                Node::Color(color) => Expr::from(*color).erase(),
                Node::Binary(op, left, right) => values[*left].binary(*op, values[*right]),
                Node::Call(intrinsic, args) => {
                    Expr::call(*intrinsic, &args.iter().map(|&arg| values[arg]).collect::<Vec<_>>())
                }
            });
        }
        values[values.len() - 1].downcast::<Vec3>().extend(1.0)
    });
    m.finish()
}
