// Written by scripts/special_fits.py: change that, not this.

const F80_LOG_TWO_PI = F80(U64(0x25f5a535u, 0xeb3f8e43u), 0, false, false);

// zeta(2), zeta(4) and so on.
const F80_EVEN_ZETA_MANTISSAS = array<U64, 12>(
    U64(0x983e9918u, 0xd28d3312u), U64(0x3ec241b6u, 0x8a899156u), U64(0x0492247cu, 0x82384c26u),
    U64(0xc31cb746u, 0x80859b57u), U64(0xd2ddcbf1u, 0x80209719u), U64(0xd9669821u, 0x80081052u),
    U64(0x5e569c2bu, 0x800201c9u), U64(0x66f59178u, 0x80008032u), U64(0x932a6e8au, 0x80002005u),
    U64(0x9e2ca233u, 0x80000800u), U64(0x118cd9d9u, 0x80000200u), U64(0x01f2cfffu, 0x80000080u),
);
