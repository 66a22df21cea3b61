// Written by scripts/stirling_constants.py: change that, not this.

// y times what Stirling's formula leaves of ln((y - 1)!), as a series in 1 / y^2, highest power first.
const STIRLING_TERM_COUNT = 6u;
const STIRLING_TERMS = array<Q62, 6>(
    Q62(0x2666c383u, 0xffe0954fu), Q62(0x158c7f92u, 0x000dca8fu), Q62(0xf63f63f6u, 0xfff63f63u),
    Q62(0x0d00d00du, 0x000d00d0u), Q62(0xd27d27d2u, 0xffd27d27u), Q62(0x55555555u, 0x05555555u),
);

// The same for y from 1 on, where the series is too rough.
const STIRLING_TABLE_LEN = 15u;
const STIRLING_TABLE = array<Q62, 15>(
    Q62(0x368296b3u, 0x05301c6fu), Q62(0x8fa99225u, 0x054aa6e4u), Q62(0x3a88219bu, 0x05506ce7u),
    Q62(0xbf5e2a3bu, 0x05528998u), Q62(0x63efb9f9u, 0x05538879u), Q62(0x3c39da14u, 0x05541437u),
    Q62(0x42204d62u, 0x055468edu), Q62(0x9ecc1d8bu, 0x0554a017u), Q62(0x9d403423u, 0x0554c5ffu),
    Q62(0xc2452445u, 0x0554e127u), Q62(0x76039aaau, 0x0554f545u), Q62(0x9affd51du, 0x05550495u),
    Q62(0x6c3171ecu, 0x05551082u), Q62(0x009e8497u, 0x055519fau), Q62(0x09ed5bd6u, 0x0555219eu),
);
