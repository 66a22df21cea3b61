// Written by scripts/special_fits.py: change that, not this.

const F32_ZERO = 0e+00f;
const F32_ONE = 1e+00f;
const F32_THREE = 3e+00f;
const F32_SQRT_HALF = 7.0710677e-01f;
const F32_TWO_OVER_PI = 6.3661975e-01f;
const F32_HALF = 5e-01f;
const F32_TWO = 2e+00f;
const F32_FOUR = 4e+00f;

const F80_HALF = F80(U64(0x00000000u, 0x80000000u), -1, false, false);
const F80_TWO = F80(U64(0x00000000u, 0x80000000u), 1, false, false);
const F80_FOUR = F80(U64(0x00000000u, 0x80000000u), 2, false, false);
