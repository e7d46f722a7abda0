//! Gives the SIMD minimum and maximum the meaning that they have on x86.
//!
//! `fearless_simd` leaves their result open for a NaN, but uses `f32x4.min`, which must propagate it. On x86 that takes
//! eight instructions, and doubles the time of a scan. `f32x4.pmin` with swapped operands is exactly `minps`.

use walrus::ir::{
    BinaryOp, Binop, Instr, InstrSeq, LocalGet, LocalSet, VisitorMut, dfs_pre_order_mut,
};
use walrus::{LocalId, Module, ValType};

/// The two locals through which the operands are swapped.
struct Rewriter([LocalId; 2]);

impl VisitorMut for Rewriter {
    fn start_instr_seq_mut(&mut self, sequence: &mut InstrSeq) {
        for (instruction, location) in std::mem::take(&mut sequence.instrs) {
            let op = match instruction {
                Instr::Binop(Binop { op: BinaryOp::F32x4Min }) => BinaryOp::F32x4PMin,
                Instr::Binop(Binop { op: BinaryOp::F32x4Max }) => BinaryOp::F32x4PMax,
                other => {
                    sequence.instrs.push((other, location));
                    continue;
                }
            };
            let sets = self.0.map(|local| Instr::from(LocalSet { local }));
            let gets = self.0.map(|local| Instr::from(LocalGet { local }));
            let swapped = sets.into_iter().chain(gets).chain([Binop { op }.into()]);
            sequence.instrs.extend(swapped.map(|instruction| (instruction, location)));
        }
    }
}

pub fn make_fast(module: &mut Module) {
    for (_, function) in module.funcs.iter_local_mut() {
        let (locals, entry) =
            ([(); 2].map(|()| module.locals.add(ValType::V128)), function.entry_block());
        dfs_pre_order_mut(&mut Rewriter(locals), function, entry);
    }
}
