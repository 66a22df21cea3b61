// Written by scripts/special_fits.py: change that, not this.

#import special/arithmetic

// (e^u - 1) / u.
fn F32_exprel_fit(u: F32) -> F32 {
    let t = F32_mul_add(u, 2.0, -1.0);
    var sum = 4.842709e-06f;
    sum = F32_mul_add(sum, t, 6.7281675e-05f);
    sum = F32_mul_add(sum, t, 7.919375e-04f);
    sum = F32_mul_add(sum, t, 7.7948654e-03f);
    sum = F32_mul_add(sum, t, 6.0901593e-02f);
    sum = F32_mul_add(sum, t, 3.5127875e-01f);
    sum = F32_mul_add(sum, t, 1.2974426e+00f);
    return sum;
}

const Q62_EXPREL_FIT_0 = array<Q62, 13>(
    Q62(0x000468f0u, 0x00000000u), Q62(0x007262f5u, 0x00000000u), Q62(0x0aa47c4bu, 0x00000000u),
    Q62(0xe94753f0u, 0x00000000u), Q62(0x2531a1e2u, 0x00000012u), Q62(0xdf5b4540u, 0x00000144u),
    Q62(0x696d2081u, 0x0000142bu), Q62(0x918305cdu, 0x000117f8u), Q62(0x31c01479u, 0x000cf9b7u),
    Q62(0x6ee0129eu, 0x007fb726u), Q62(0x96210aebu, 0x03e5cfc6u), Q62(0x87e590b9u, 0x167b59c7u),
    Q62(0xf034de4cu, 0x53094c70u),
);

// (e^u - 1) / u.
fn F80_exprel_fit(u: F80) -> F80 {
    let within = Q64_saturating_from_F80(u);
    var terms_0 = Q62_EXPREL_FIT_0;
    var sum = Q62();
    for (var at = 0u; at < 13u; at++) { // trips: 13
        sum = Q62_fit_step(sum, within, terms_0[at]);
    }
    return F80_of_fit(sum, 0);
}
