// Ends a compute pass: its number becomes the latest, provided that no number before it is missing.

struct Serials {
    latest: u32,
    announced: u32,
}

@group(0) @binding(1) var<storage, read_write> serials: Serials;

@compute @workgroup_size(1)
fn main() {
    if serials.announced == serials.latest + 1u {
        serials.latest = serials.announced;
    }
}
