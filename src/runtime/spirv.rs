//! The SPIR-V of kernels for matrix units, which naga does not write validly by itself.
//!
//! A cooperative matrix puts a module under Vulkan's memory model. There a barrier orders only the accesses that say so,
//! and atomics on buffers need a further capability; naga writes neither. So these kernels are translated here, corrected,
//! and handed to the driver through wgpu's passthrough.

use std::collections::{HashMap, HashSet};

use naga::back::spv;
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use spirv::{Capability, Decoration, MemoryAccess, Op, Scope, StorageClass};

use super::KernelGuarantees;
use crate::error::{Result, error};

/// The words before a module's first instruction.
const HEADER: usize = 5;
/// The place among them of the first id that is unused.
const BOUND: usize = 3;

/// A valid module for Vulkan 1.3 of the WGSL `source`.
pub fn translate(source: &str, promises: KernelGuarantees) -> Result<Vec<u32>> {
    let refused = |cause: &dyn std::fmt::Display| error!(Shader, "a kernel has no SPIR-V: {cause}");
    let module = naga::front::wgsl::parse_str(source).map_err(|cause| refused(&cause))?;
    let mut validator = Validator::new(ValidationFlags::all(), Capabilities::all());
    let info = validator.validate(&module).map_err(|cause| refused(&cause))?;
    let policy = if promises.stays_in_bounds { BoundsCheckPolicy::Unchecked } else { BoundsCheckPolicy::Restrict };
    // Without a list, naga would use extensions that the device was not opened with.
    use Capability::{CooperativeMatrixKHR, Float16, Float64, GroupNonUniform, Int64, Shader, VulkanMemoryModel};
    let capabilities = [Shader, Float16, Float64, Int64, GroupNonUniform, CooperativeMatrixKHR, VulkanMemoryModel];
    let options = spv::Options {
        // Only from this version on are the subgroups full, as cooperative matrices require.
        lang_version: (1, 6),
        flags: spv::WriterFlags::empty(),
        capabilities: Some(capabilities.into_iter().collect()),
        bounds_check_policies: BoundsCheckPolicies { index: policy, buffer: policy, ..Default::default() },
        zero_initialize_workgroup_memory: spv::ZeroInitializeWorkgroupMemoryMode::None,
        force_loop_bounding: !promises.loops_end,
        use_storage_input_output_16: false,
        ..Default::default()
    };
    let words = spv::write_vec(&module, &info, &options, None).map_err(|cause| refused(&cause))?;
    Ok(with_layouts_only_in_buffers(&with_memory_model(&words)))
}

/// The op and the operands of each instruction.
fn instructions(module: &[u32]) -> impl Iterator<Item = (Op, &[u32])> {
    let mut rest = &module[HEADER..];
    std::iter::from_fn(move || {
        let (own, later) = rest.split_at_checked((*rest.first()? >> 16) as usize)?;
        rest = later;
        Some((Op::from_u32(own.first()? & 0xffff)?, &own[1..]))
    })
}

/// The pointers of `module` into memory of these `classes`, each with the type that it points to.
fn pointers_into(module: &[u32], classes: &[StorageClass]) -> HashMap<u32, u32> {
    let (mut types, mut pointers) = (HashMap::new(), HashMap::new());
    for instruction in instructions(module) {
        match instruction {
            (Op::TypePointer, &[id, class, pointee]) if classes.iter().any(|&own| own as u32 == class) => {
                types.insert(id, pointee);
            }
            (Op::Variable | Op::AccessChain | Op::FunctionParameter, &[of, id, ..]) => {
                pointers.extend(types.get(&of).map(|&pointee| (id, pointee)));
            }
            _ => {}
        }
    }
    pointers
}

/// A module that is being written.
struct ModuleWriter(Vec<u32>);

impl ModuleWriter {
    fn after_header_of(module: &[u32]) -> Self {
        Self(module[..HEADER].to_vec())
    }

    fn new_id(&mut self) -> u32 {
        self.0[BOUND] += 1;
        self.0[BOUND] - 1
    }

    fn write(&mut self, op: Op, operands: &[u32]) {
        self.0.push((operands.len() as u32 + 1) << 16 | op as u32);
        self.0.extend(operands);
    }
}

/// Makes each store to workgroup memory available to the workgroup, and those visible to each load.
fn with_memory_model(module: &[u32]) -> Vec<u32> {
    let (shared, mut out) = (pointers_into(module, &[StorageClass::Workgroup]), ModuleWriter::after_header_of(module));
    let scope = out.new_id();
    let marks = |access: MemoryAccess| [(access | MemoryAccess::NON_PRIVATE_POINTER).bits(), scope];
    for (op, operands) in instructions(module) {
        let added: &[u32] = match (op, operands) {
            (Op::Load | Op::CooperativeMatrixLoadKHR, [_, _, from, ..]) if shared.contains_key(from) => {
                &marks(MemoryAccess::MAKE_POINTER_VISIBLE)
            }
            (Op::Store | Op::CooperativeMatrixStoreKHR, [to, ..]) if shared.contains_key(to) => {
                &marks(MemoryAccess::MAKE_POINTER_AVAILABLE)
            }
            _ => &[],
        };
        out.write(op, &[operands, added].concat());
        match (op, operands) {
            (Op::Capability, &[own]) if own == Capability::VulkanMemoryModel as u32 => {
                out.write(op, &[Capability::VulkanMemoryModelDeviceScope as u32]);
            }
            (Op::TypeInt, &[unsigned, 32, 0]) => out.write(Op::Constant, &[unsigned, scope, Scope::Workgroup as u32]),
            _ => {}
        }
    }
    out.0
}

/// naga gives offsets and strides to every struct and array, but Vulkan allows them only in buffers. So each such type in
/// a buffer gets a twin that takes them over, and the others lose them.
pub fn with_layouts_only_in_buffers(module: &[u32]) -> Vec<u32> {
    let classes = [StorageClass::Uniform, StorageClass::StorageBuffer];
    let is_buffer = |class: u32| classes.iter().any(|&own| own as u32 == class);
    let (pointers, mut out) = (pointers_into(module, &classes), ModuleWriter::after_header_of(module));
    let all: Vec<_> = instructions(module).collect();
    let is_block = |id: u32| all.contains(&(Op::Decorate, &[id, Decoration::Block as u32]));

    // A type is declared after its members, so backwards one pass finds them all.
    let (mut in_buffers, mut twins) = (HashSet::new(), HashMap::new());
    for &(op, operands) in all.iter().rev() {
        match (op, operands) {
            (Op::TypePointer, &[_, class, pointee]) if is_buffer(class) => in_buffers.extend([pointee]),
            (Op::TypeArray | Op::TypeRuntimeArray | Op::TypeStruct, &[id, ref members @ ..])
                if in_buffers.contains(&id) =>
            {
                in_buffers.extend(members);
                // These are nowhere else.
                let is_own_twin = op == Op::TypeRuntimeArray || is_block(id);
                twins.insert(id, if is_own_twin { id } else { out.new_id() });
            }
            _ => {}
        }
    }

    let twin = |id: &u32| *twins.get(id).unwrap_or(id);
    let twin_behind = |pointer: u32| pointers.get(&pointer).and_then(|pointee| twins.get(pointee)).copied();
    let is_layout = |decoration: u32| {
        use Decoration::{ArrayStride, ColMajor, MatrixStride, Offset};
        matches!(Decoration::from_u32(decoration), Some(ArrayStride | ColMajor | MatrixStride | Offset))
    };
    for (op, operands) in all {
        match (op, operands) {
            (Op::Decorate, &[id, decoration, ..]) | (Op::MemberDecorate, &[id, _, decoration, ..])
                if is_layout(decoration) =>
            {
                twins.get(&id).into_iter().for_each(|&twin| out.write(op, &[&[twin], &operands[1..]].concat()));
            }
            (Op::TypeArray | Op::TypeRuntimeArray | Op::TypeStruct, [id, ..]) if twins.contains_key(id) => {
                if twin(id) != *id {
                    out.write(op, operands);
                }
                out.write(op, &Vec::from_iter(operands.iter().map(twin)));
            }
            (Op::TypePointer, &[id, class, pointee]) if is_buffer(class) => out.write(op, &[id, class, twin(&pointee)]),
            (Op::Load, &[of, id, from]) if let Some(twin) = twin_behind(from) => {
                let loaded = out.new_id();
                out.write(op, &[twin, loaded, from]);
                out.write(Op::CopyLogical, &[of, id, loaded]);
            }
            (Op::Store, &[to, value]) if let Some(twin) = twin_behind(to) => {
                let stored = out.new_id();
                out.write(Op::CopyLogical, &[twin, stored, value]);
                out.write(op, &[to, stored]);
            }
            _ => out.write(op, operands),
        }
    }
    out.0
}
