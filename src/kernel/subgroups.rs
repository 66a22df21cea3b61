//! Fits a kernel that uses subgroups to a browser's compiler.
//!
//! `parts/team.wgsl` skips a barrier where two threads share a subgroup. Tint allows that only if it can see that all
//! threads decide alike, which it can through parameters but not through a variable. So the built-ins that decide are
//! passed from `main` through every function on the way to `full_lanes`.

const PARAMETERS: &str = "subgroup_count: u32, subgroup_width: u32, ";
const BUILT_INS: &str = "@builtin(num_subgroups) subgroup_count: u32, @builtin(subgroup_size) subgroup_width: u32, ";
const ARGUMENTS: &str = "subgroup_count, subgroup_width, ";

pub fn for_browser(kernel: &str) -> String {
    // The name before each opening parenthesis, where that is, and the function that it is in or declares.
    let (mut uses, mut function) = (Vec::new(), "");
    for (at, _) in kernel.match_indices('(') {
        let before = kernel[..at].trim_end_matches(|letter: char| letter.is_ascii_alphanumeric() || letter == '_');
        let name = &kernel[before.len()..at];
        if before.ends_with("fn ") {
            function = name;
        }
        uses.push((name, at + 1, function));
    }
    let mut takers = vec!["full_lanes"];
    while let Some((.., caller)) =
        uses.iter().find(|(name, _, within)| takers.contains(name) && !takers.contains(within))
    {
        takers.push(caller);
    }
    // naga refuses this directive, and browsers need it.
    let (mut passed, mut done) = (String::from("enable subgroups;\n"), 0);
    for (name, at, within) in uses {
        if takers.contains(&name) {
            passed.push_str(&kernel[done..at]);
            // WGSL has no recursion.
            passed.push_str(if name != within {
                ARGUMENTS
            } else if name == "main" {
                BUILT_INS
            } else {
                PARAMETERS
            });
            done = at;
        }
    }
    passed + &kernel[done..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_functions_on_the_way_to_full_lanes_get_the_built_ins() {
        let kernel = "fn main({b}id: u32) { my_sum(sum({a}1), sum({a}2)); }
            fn my_sum(x: u32, y: u32) { min(x, (y)); }
            fn sum({p}x: u32) -> u32 { return x + full_lanes({a}); }
            fn full_lanes({p}) -> u32 { return 4u; }";
        let with = |[a, b, p]: [&str; 3]| kernel.replace("{a}", a).replace("{b}", b).replace("{p}", p);
        let passed = for_browser(&with([""; 3]));
        assert_eq!(passed, format!("enable subgroups;\n{}", with([ARGUMENTS, BUILT_INS, PARAMETERS])));
    }
}
