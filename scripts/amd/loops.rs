//! The loops in a kernel's machine code.

use std::collections::HashMap;
use std::ops::Range;

/// The instructions that each loop spans, from its label to the last branch back there.
fn loops(assembly: &str) -> Vec<Range<u64>> {
    let (mut labels, mut ends, mut at) = (HashMap::new(), HashMap::new(), 0);
    for line in assembly.lines() {
        if let Some(label) = line.strip_suffix(':') {
            labels.insert(label, at);
        } else if line.starts_with('\t') {
            at += 1;
            ends.extend(line.split_whitespace().nth(1).and_then(|target| labels.get(target)).map(|&start| (start, at)));
        }
    }
    ends.into_iter().map(|(start, end)| start..end).collect()
}

/// The instructions for each multiply-add, given how many of those a trip of the largest innermost loop makes, and a trip of
/// the loop around it. Other loops within that one, which are for rare input, count once.
pub fn per_multiply_add(assembly: &str, [inner_trip, outer_trip]: [u64; 2]) -> f64 {
    let loops = loops(assembly);
    let len = |span: &Range<u64>| span.end - span.start;
    let holds = |outer: &Range<u64>, inner: &Range<u64>| outer.start < inner.start && inner.end <= outer.end;
    let innermost = loops.iter().filter(|span| !loops.iter().any(|other| holds(span, other)));
    let Some(inner) = innermost.max_by_key(|span| len(span)) else { return f64::INFINITY };
    let outer = loops.iter().filter(|span| holds(span, inner)).map(len).min().unwrap_or(len(inner));
    len(inner) as f64 / inner_trip as f64 + (outer - len(inner)) as f64 / outer_trip as f64
}
