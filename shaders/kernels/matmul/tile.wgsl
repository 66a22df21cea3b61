// The `Rows` x `Cols` results that a thread keeps in registers, and their way through the epilogue in the port `out`.
// They are pieces of 4 x 4 that lie `Spread` apart.

struct Tile {
#for R in 0..$Rows
#for C in 0..$Cols
    at_$R_$C: $T,
#end
#end
}

fn add_tiles(a: Tile, b: Tile) -> Tile {
    var sum: Tile;
#for R in 0..$Rows
#for C in 0..$Cols
    sum.at_$R_$C = $T_add(a.at_$R_$C, b.at_$R_$C);
#end
#end
    return sum;
}

fn store_tile(tile: Tile, layer: u32, corner: vec2<u32>) {
    var results = array(
#for R in 0..$Rows
#for C in 0..$Cols
        tile.at_$R_$C,
#end
#end
    );
    // The opaque bound keeps this a loop: unrolled, the epilogue would be compiled once for each result.
    for (var at = 0u; at < $($Rows * $Cols)u + params.zero; at += $Lanes) {
        let within = vec2(at % $Cols, at / $Cols);
        let place = corner + within / 4u * $Spread + within % 4u;
        if place.y <= params.out_last_row && place.x <= params.out_last_col {
            out_store(layer, place.y, place.x, array(
#for L in 0..$Lanes
                results[$L],
#end
            ));
        }
        // Moving the rest up compiles in a third of the time that indexing them by `at` takes.
#for I in 0..$Rows * $Cols - $Lanes
        results[$I] = results[$($I + $Lanes)];
#end
    }
}
