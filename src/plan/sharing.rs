//! How the threads of a reduction share its rows. That decides the order of its merges.

use super::Capabilities;

/// The most blocks of one split that a thread merges. In two levels of chains, that keeps a sum within about 12 ULP.
pub const MAX_BLOCKS: usize = 512;
/// A thread with fewer blocks than this is not worth a second pass.
const FEW_BLOCKS: usize = 16;
/// The most splits that one thread does in turn. A second pass merges as many in one chain, and so gets the same bits.
pub const SPLITS_IN_TURN: usize = 24;

/// The blocks of one pass.
#[derive(Clone, Copy)]
pub struct Grid {
    pub row_blocks: usize,
    /// Along a row.
    pub blocks: usize,
    /// The most of those that a thread may take from one split.
    pub max_blocks: usize,
    /// Whether neighbouring rows, not columns, are neighbours in memory.
    pub rows_adjacent: bool,
}

/// A row is cut into splits, and a team of threads shares each.
#[derive(Clone, Copy)]
pub struct Sharing {
    pub team: usize,
    pub splits: usize,
    pub rows_adjacent: bool,
}

impl Grid {
    /// Many short rows get a thread each, longer or fewer ones a team, and a few long ones several teams.
    pub fn in_teams(self, device: &Capabilities) -> Sharing {
        let (tuning, rows_adjacent) = (device.tuning, self.rows_adjacent);
        let (smallest_team, largest_team) = match rows_adjacent {
            true => (1, tuning.threads / tuning.coalesced.min(self.row_blocks.next_power_of_two())),
            false => (tuning.coalesced.min(self.blocks), tuning.threads),
        };
        let threads = self.threads_for_each_row(device).max(smallest_team);
        let team = threads.next_power_of_two().min(largest_team);
        Sharing { team, splits: threads.div_ceil(team), rows_adjacent }
    }

    /// A thread for each split, where many long rows on a CPU gain from it: there a team slows the loop that `applies` a
    /// row's outcome by a fifth, and misses the cache if it reads across rows. Each split leaves `split_bytes` of partials.
    pub fn without_teams(self, device: &Capabilities, applies: bool, split_bytes: u64) -> Option<Sharing> {
        let (tuning, splits) = (device.tuning, self.threads_for_each_row(device));
        let many_and_long = self.row_blocks >= tuning.threads && self.blocks > self.max_blocks;
        let gains = if applies { splits <= SPLITS_IN_TURN } else { self.rows_adjacent };
        let fits = splits as u64 * split_bytes <= device.max_partial_bytes();
        let sharing = Sharing { team: 1, splits, rows_adjacent: self.rows_adjacent };
        (tuning.pays_for_barriers && many_and_long && gains && fits).then_some(sharing)
    }

    /// As many as a row needs, or more if they help to keep the device busy.
    fn threads_for_each_row(self, device: &Capabilities) -> usize {
        let useful = device.tuning.enough_threads.div_ceil(self.row_blocks).min(self.blocks / FEW_BLOCKS);
        self.blocks.div_ceil(self.max_blocks).max(useful).max(1)
    }
}
