// Written by scripts/special_fits.py: change that, not this.

#import special/arithmetic

// J0(x) / x^0 at u = x^2 / 16, or at u = 4 / x pi times its modulus over sqrt(u).
fn F32_j0_fit(u: F32, piece: u32) -> F32 {
    let t = F32_mul_add(u, 2.0, -1.0);
    var sum = select(-3.917495e-06f, 1.6739392e-07f, piece == 1u);
    sum = F32_mul_add(sum, t, select(9.253347e-05f, 4.993303e-07f, piece == 1u));
    sum = F32_mul_add(sum, t, select(-1.5789488e-03f, -4.9123864e-06f, piece == 1u));
    sum = F32_mul_add(sum, t, select(1.8352544e-02f, 9.887714e-06f, piece == 1u));
    sum = F32_mul_add(sum, t, select(-1.3103206e-01f, 9.053661e-05f, piece == 1u));
    sum = F32_mul_add(sum, t, select(4.795281e-01f, -1.0641926e-03f, piece == 1u));
    sum = F32_mul_add(sum, t, select(-5.6596e-01f, -2.334111e-03f, piece == 1u));
    sum = F32_mul_add(sum, t, select(-1.9654809e-01f, 1.2521197e+00f, piece == 1u));
    return sum;
}

const Q62_J0_FIT_0 = array<Q62, 20>(
    Q62(0x00000000u, 0x00000000u), Q62(0x00000000u, 0x00000000u), Q62(0x00000000u, 0x00000000u),
    Q62(0x00000000u, 0x00000000u), Q62(0x00000000u, 0x00000000u), Q62(0x00000009u, 0x00000000u),
    Q62(0xfffffcb4u, 0xffffffffu), Q62(0x00011380u, 0x00000000u), Q62(0xffb38547u, 0xffffffffu),
    Q62(0x11cbf9d4u, 0x00000000u), Q62(0x9697925du, 0xfffffffcu), Q62(0x0c2a6e1eu, 0x00000087u),
    Q62(0x4d61a738u, 0xffffef99u), Q62(0xc38373d0u, 0x0001830eu), Q62(0xe7bf23c4u, 0xffe62162u),
    Q62(0x3a76f7bcu, 0x012cb0ceu), Q62(0x1ed0dc72u, 0xf79d2bb1u), Q62(0x968a5195u, 0x1eb0968du),
    Q62(0x7678c780u, 0xdbc74fd1u), Q62(0xae394aabu, 0xf36bc189u),
);

const Q62_J0_FIT_1 = array<Q62, 20>(
    Q62(0xfd9c06e0u, 0xffffffffu), Q62(0x0294f551u, 0x00000000u), Q62(0x0d260f0fu, 0x00000000u),
    Q62(0xe46ce63cu, 0xffffffffu), Q62(0x09dd2076u, 0x00000000u), Q62(0x2519b912u, 0x00000000u),
    Q62(0x5c3faa21u, 0xffffffffu), Q62(0xda3d0e03u, 0x00000001u), Q62(0x1af728ceu, 0xfffffffdu),
    Q62(0xcfa46039u, 0xfffffffdu), Q62(0x0352132au, 0x0000001fu), Q62(0xbdedb5bdu, 0xffffff96u),
    Q62(0x50462882u, 0x0000007au), Q62(0x4dadf6e6u, 0x000002eau), Q62(0x16abe3a2u, 0xffffeb8du),
    Q62(0x41c36578u, 0x000028f6u), Q62(0x64f9c790u, 0x00017bb2u), Q62(0xe4ed7f48u, 0xffee908du),
    Q62(0x586115f6u, 0xffd9c208u), Q62(0xa3c7881cu, 0x5022ba58u),
);

// J0(x) / x^0 at u = x^2 / 16, or at u = 4 / x pi times its modulus over sqrt(u).
fn F80_j0_fit(u: F80, piece: u32) -> F80 {
    let within = Q64_saturating_from_F80(u);
    var terms_0 = Q62_J0_FIT_0;
    var terms_1 = Q62_J0_FIT_1;
    var sum = Q62();
    for (var at = 0u; at < 20u; at++) { // trips: 20
        sum = Q62_fit_step(sum, within, select(terms_0[at], terms_1[at], piece == 1u));
    }
    return F80_of_fit(sum, 0);
}

// x^0 (Y0 - 2 log(x) J0 / pi) at u = x^2 / 16, or at u = 4 / x its phase less x, over pi.
fn F32_y0_fit(u: F32, piece: u32) -> F32 {
    let t = F32_mul_add(u, 2.0, -1.0);
    var sum = select(6.6754837e-06f, -6.65884e-08f, piece == 1u);
    sum = F32_mul_add(sum, t, select(-1.4866426e-04f, 2.5273317e-07f, piece == 1u));
    sum = F32_mul_add(sum, t, select(2.351695e-03f, 6.976883e-08f, piece == 1u));
    sum = F32_mul_add(sum, t, select(-2.4659835e-02f, -5.255335e-06f, piece == 1u));
    sum = F32_mul_add(sum, t, select(1.503965e-01f, 2.5956631e-05f, piece == 1u));
    sum = F32_mul_add(sum, t, select(-4.0369716e-01f, 1.04943305e-04f, piece == 1u));
    sum = F32_mul_add(sum, t, select(5.0927687e-02f, -4.860965e-03f, piece == 1u));
    sum = F32_mul_add(sum, t, select(5.5838394e-01f, -2.5493494e-01f, piece == 1u));
    return sum;
}

const Q62_Y0_FIT_0 = array<Q62, 20>(
    Q62(0x00000000u, 0x00000000u), Q62(0x00000000u, 0x00000000u), Q62(0x00000000u, 0x00000000u),
    Q62(0x00000000u, 0x00000000u), Q62(0x00000000u, 0x00000000u), Q62(0xffffffedu, 0xffffffffu),
    Q62(0x000006e5u, 0x00000000u), Q62(0xfffdcd83u, 0xffffffffu), Q62(0x0097fce9u, 0x00000000u),
    Q62(0xddb1883fu, 0xffffffffu), Q62(0x5a05ee76u, 0x00000006u), Q62(0x8ffbf2dcu, 0xffffff0eu),
    Q62(0x72600a65u, 0x00001bf1u), Q62(0x36f2e4d9u, 0xfffd9258u), Q62(0xf9a501d6u, 0x002687c3u),
    Q62(0xa3bbf784u, 0xfe6bf7fau), Q62(0x6e6f07cbu, 0x09a01899u), Q62(0xa0fbbefdu, 0xe629d39au),
    Q62(0xd3735a4bu, 0x03426634u), Q62(0xac3b750eu, 0x23bc8fe7u),
);

const Q62_Y0_FIT_1 = array<Q62, 20>(
    Q62(0x0027d2afu, 0x00000000u), Q62(0xfefb5416u, 0xffffffffu), Q62(0x019e90acu, 0x00000000u),
    Q62(0x01cd531eu, 0x00000000u), Q62(0xf57be7f7u, 0xffffffffu), Q62(0x159e0258u, 0x00000000u),
    Q62(0xe5815269u, 0xffffffffu), Q62(0xea9e5660u, 0xffffffffu), Q62(0xfed08648u, 0x00000000u),
    Q62(0xc3815aa0u, 0xfffffffcu), Q62(0xe6fde08du, 0x00000004u), Q62(0xa6f28e50u, 0x00000008u),
    Q62(0xb0513669u, 0xffffffaau), Q62(0x1ce8e122u, 0x00000107u), Q62(0xe0b4ea2fu, 0x00000055u),
    Q62(0x6e202ceeu, 0xffffe9f8u), Q62(0x993732b9u, 0x00006cdbu), Q62(0x88d094c0u, 0x0001b829u),
    Q62(0x9809fe10u, 0xffb05ba2u), Q62(0x0586ca3fu, 0xefaf2556u),
);

// x^0 (Y0 - 2 log(x) J0 / pi) at u = x^2 / 16, or at u = 4 / x its phase less x, over pi.
fn F80_y0_fit(u: F80, piece: u32) -> F80 {
    let within = Q64_saturating_from_F80(u);
    var terms_0 = Q62_Y0_FIT_0;
    var terms_1 = Q62_Y0_FIT_1;
    var sum = Q62();
    for (var at = 0u; at < 20u; at++) { // trips: 20
        sum = Q62_fit_step(sum, within, select(terms_0[at], terms_1[at], piece == 1u));
    }
    return F80_of_fit(sum, 0);
}

// I0(x) e^-x / sqrt(u) / (x u)^0 at u = 4 / (x + 4).
fn F32_i0e_fit(u: F32) -> F32 {
    let piece = u32(clamp(-1 - F32_exponent(u), 0, 1));
    let t = F32_mul_add(u, F32_power_of_two(i32(piece) + 1 + i32(piece < 1u)), select(-1.0, -3.0, piece < 1u));
    var sum = select(6.1460963e-07f, -5.2120763e-06f, piece == 1u);
    sum = F32_mul_add(sum, t, select(6.322726e-06f, -1.2888619e-05f, piece == 1u));
    sum = F32_mul_add(sum, t, select(-2.7257913e-05f, 4.995571e-06f, piece == 1u));
    sum = F32_mul_add(sum, t, select(-1.7927572e-05f, 5.3776886e-05f, piece == 1u));
    sum = F32_mul_add(sum, t, select(3.5869837e-04f, 1.0738688e-04f, piece == 1u));
    sum = F32_mul_add(sum, t, select(-4.652404e-04f, 1.9974248e-04f, piece == 1u));
    sum = F32_mul_add(sum, t, select(-3.9649787e-03f, 4.7053694e-04f, piece == 1u));
    sum = F32_mul_add(sum, t, select(7.1280627e-03f, 1.2685249e-03f, piece == 1u));
    sum = F32_mul_add(sum, t, select(7.055255e-02f, 3.7039141e-03f, piece == 1u));
    sum = F32_mul_add(sum, t, select(1.8427321e-01f, 1.17464345e-02f, piece == 1u));
    sum = F32_mul_add(sum, t, select(2.867079e-01f, 4.235527e-02f, piece == 1u));
    sum = F32_mul_add(sum, t, select(4.5544803e-01f, 2.3285244e-01f, piece == 1u));
    return sum;
}

const Q62_I0E_FIT_0 = array<Q62, 22>(
    Q62(0x03f45909u, 0x00000000u), Q62(0xe6ae941au, 0xffffffffu), Q62(0x3627bd71u, 0x00000000u),
    Q62(0x29641ab5u, 0x00000000u), Q62(0x6694a750u, 0xfffffffdu), Q62(0x82e5f4dfu, 0x00000009u),
    Q62(0x0dc5e951u, 0xfffffff1u), Q62(0x51d53287u, 0xffffffddu), Q62(0x13d63eceu, 0x00000129u),
    Q62(0xfcf23882u, 0xfffffce0u), Q62(0x9f4ea607u, 0xffffff48u), Q62(0x98af46adu, 0x00002453u),
    Q62(0xb43481bfu, 0xffff9192u), Q62(0xff08a7eau, 0xffffa9aau), Q62(0xa5dcb673u, 0x0005de37u),
    Q62(0x08f16a53u, 0xfff8666fu), Q62(0x00735755u, 0xffbf0a53u), Q62(0xe37bc1deu, 0x0074c7e6u),
    Q62(0xa34e211du, 0x0483eec6u), Q62(0x178c547au, 0x0bcb2200u), Q62(0x105c820bu, 0x12596c21u),
    Q62(0x12c3c364u, 0x1d260f7eu),
);

const Q62_I0E_FIT_1 = array<Q62, 22>(
    Q62(0x0008bfc1u, 0x00000000u), Q62(0xffffb6d8u, 0xffffffffu), Q62(0xff7cf392u, 0xffffffffu),
    Q62(0x00dde072u, 0x00000000u), Q62(0x0346e092u, 0x00000000u), Q62(0xf0954070u, 0xffffffffu),
    Q62(0xff97c79fu, 0xffffffffu), Q62(0x9fca2ed4u, 0x00000000u), Q62(0x01fb27b6u, 0xffffffffu),
    Q62(0x8e8ca421u, 0xfffffffau), Q62(0x5e694452u, 0x0000000fu), Q62(0xf05f23edu, 0x00000037u),
    Q62(0x12633bbau, 0xffffff60u), Q62(0xacb73d46u, 0xfffffcb2u), Q62(0x15b0673bu, 0x00000100u),
    Q62(0x57a9b8a9u, 0x0000318au), Q62(0xe98d34afu, 0x0000fb46u), Q62(0x0357370eu, 0x0003f517u),
    Q62(0x1d1cbd20u, 0x0010de32u), Q62(0x77b10225u, 0x0052380bu), Q62(0xde222fd1u, 0x01d8c9bbu),
    Q62(0x212ff8eau, 0x107b55ffu),
);

const Q62_I0E_FIT_2 = array<Q62, 22>(
    Q62(0x0000000fu, 0x00000000u), Q62(0xfffffff7u, 0xffffffffu), Q62(0xffffff07u, 0xffffffffu),
    Q62(0xffffffcdu, 0xffffffffu), Q62(0x00000aaeu, 0x00000000u), Q62(0x00001306u, 0x00000000u),
    Q62(0xffffb7f6u, 0xffffffffu), Q62(0xfffe6fc9u, 0xffffffffu), Q62(0xfffd9d95u, 0xffffffffu),
    Q62(0x000708b3u, 0x00000000u), Q62(0x0041a723u, 0x00000000u), Q62(0x0166eb65u, 0x00000000u),
    Q62(0x0865c7e2u, 0x00000000u), Q62(0x3feb3f3cu, 0x00000000u), Q62(0x51095772u, 0x00000002u),
    Q62(0x6f360a22u, 0x00000018u), Q62(0xdd7f10c9u, 0x00000118u), Q62(0x958d4061u, 0x00000d77u),
    Q62(0xfba31924u, 0x0000af95u), Q62(0xed69ec96u, 0x00099b0eu), Q62(0x5782532au, 0x0097fbdbu),
    Q62(0x8341daa8u, 0x0e44b8c2u),
);

const Q62_I0E_FIT_3 = array<Q62, 22>(
    Q62(0x00000000u, 0x00000000u), Q62(0x00000000u, 0x00000000u), Q62(0x00000000u, 0x00000000u),
    Q62(0x00000000u, 0x00000000u), Q62(0x00000001u, 0x00000000u), Q62(0x00000004u, 0x00000000u),
    Q62(0x00000017u, 0x00000000u), Q62(0x000000a7u, 0x00000000u), Q62(0x0000053au, 0x00000000u),
    Q62(0x00002e8au, 0x00000000u), Q62(0x0001ca84u, 0x00000000u), Q62(0x001354b8u, 0x00000000u),
    Q62(0x00e19ae9u, 0x00000000u), Q62(0x0af9c253u, 0x00000000u), Q62(0x903853cau, 0x00000000u),
    Q62(0xbe8bb3d5u, 0x00000007u), Q62(0xd213cc54u, 0x0000006eu), Q62(0x6d9ea75eu, 0x00000671u),
    Q62(0xb07b2730u, 0x00006441u), Q62(0x8825501fu, 0x00067b22u), Q62(0x8d81cc35u, 0x0078646cu),
    Q62(0xcbeab4f8u, 0x0d366a1bu),
);

// I0(x) e^-x / sqrt(u) / (x u)^0 at u = 4 / (x + 4).
fn F80_i0e_fit(u: F80) -> F80 {
    let piece = u32(clamp(-1 - u.exponent, 0, 3));
    let within = U64_shl(Q64_saturating_from_F80(u), piece + u32(piece < 3u));
    var terms_0 = Q62_I0E_FIT_0;
    var terms_1 = Q62_I0E_FIT_1;
    var terms_2 = Q62_I0E_FIT_2;
    var terms_3 = Q62_I0E_FIT_3;
    var sum = Q62();
    for (var at = 0u; at < 22u; at++) { // trips: 22
        sum = Q62_fit_step(sum, within, select(select(select(terms_0[at], terms_1[at], piece == 1u), terms_2[at], piece == 2u), terms_3[at], piece == 3u));
    }
    return F80_of_fit(sum, 0);
}

// I0(x) / x^0 at u = x^2 / 4.
fn F32_i0_fit(u: F32) -> F32 {
    let t = F32_mul_add(u, 2.0, -1.0);
    var sum = 2.3581517e-06f;
    sum = F32_mul_add(sum, t, 1.1986923e-04f);
    sum = F32_mul_add(sum, t, 3.928565e-03f);
    sum = F32_mul_add(sum, t, 7.358985e-02f);
    sum = F32_mul_add(sum, t, 6.3586175e-01f);
    sum = F32_mul_add(sum, t, 1.566083e+00f);
    return sum;
}

const Q62_I0_FIT_0 = array<Q62, 10>(
    Q62(0x00008c70u, 0x00000000u), Q62(0x00595d33u, 0x00000000u), Q62(0x2cfcb78eu, 0x00000000u),
    Q62(0x5fd645f7u, 0x00000011u), Q62(0xb73056c0u, 0x000004f1u), Q62(0x3da9b387u, 0x0000fb48u),
    Q62(0x54c3ed54u, 0x00202eccu), Q62(0xbdaf776fu, 0x025ad923u), Q62(0xe6aadbf1u, 0x1458fab1u),
    Q62(0xc41395e3u, 0x321d59f2u),
);

// I0(x) / x^0 at u = x^2 / 4.
fn F80_i0_fit(u: F80) -> F80 {
    let within = Q64_saturating_from_F80(u);
    var terms_0 = Q62_I0_FIT_0;
    var sum = Q62();
    for (var at = 0u; at < 10u; at++) { // trips: 10
        sum = Q62_fit_step(sum, within, terms_0[at]);
    }
    return F80_of_fit(sum, 1);
}

// K0(x) less its logarithm, times x^0, at u = x^2 / 4, or K0 e^x / sqrt(u) at u = 2 / x.
fn F32_k0_fit(u: F32, piece: u32) -> F32 {
    let t = F32_mul_add(u, 2.0, -1.0);
    var sum = select(8.892891e-10f, -2.109097e-06f, piece == 1u);
    sum = F32_mul_add(sum, t, select(8.337987e-08f, 6.2605845e-06f, piece == 1u));
    sum = F32_mul_add(sum, t, select(5.6886556e-06f, -1.7033028e-05f, piece == 1u));
    sum = F32_mul_add(sum, t, select(2.6585892e-04f, 6.9521186e-05f, piece == 1u));
    sum = F32_mul_add(sum, t, select(7.7764667e-03f, -3.3938067e-04f, piece == 1u));
    sum = F32_mul_add(sum, t, select(1.2278562e-01f, 2.1447607e-03f, piece == 1u));
    sum = F32_mul_add(sum, t, select(7.812431e-01f, -2.197083e-02f, piece == 1u));
    sum = F32_mul_add(sum, t, select(7.819052e-01f, 8.6167705e-01f, piece == 1u));
    return sum;
}

const Q62_K0_FIT_0 = array<Q62, 24>(
    Q62(0x00000000u, 0x00000000u), Q62(0x00000000u, 0x00000000u), Q62(0x00000000u, 0x00000000u),
    Q62(0x00000000u, 0x00000000u), Q62(0x00000000u, 0x00000000u), Q62(0x00000000u, 0x00000000u),
    Q62(0x00000000u, 0x00000000u), Q62(0x00000000u, 0x00000000u), Q62(0x00000000u, 0x00000000u),
    Q62(0x00000000u, 0x00000000u), Q62(0x00000000u, 0x00000000u), Q62(0x00000000u, 0x00000000u),
    Q62(0x00000005u, 0x00000000u), Q62(0x00000443u, 0x00000000u), Q62(0x00033c80u, 0x00000000u),
    Q62(0x01fb888cu, 0x00000000u), Q62(0xf46adf6au, 0x00000000u), Q62(0x83513003u, 0x00000059u),
    Q62(0x25d01b8eu, 0x000017dcu), Q62(0xd9e5db79u, 0x00045b17u), Q62(0x4aa48db1u, 0x007f68ddu),
    Q62(0xb3ef69e9u, 0x07dbb837u), Q62(0x31b63799u, 0x31ffe2ffu), Q62(0x987ea714u, 0x320abc15u),
);

const Q62_K0_FIT_1 = array<Q62, 24>(
    Q62(0xf2917b3eu, 0xffffffffu), Q62(0x153d1275u, 0x00000000u), Q62(0x2b0743f1u, 0x00000000u),
    Q62(0xc35bc11du, 0xffffffffu), Q62(0x944cb767u, 0xffffffffu), Q62(0x9e18e6b3u, 0x00000000u),
    Q62(0x22c44cc1u, 0x00000000u), Q62(0x093f44f6u, 0x00000000u), Q62(0x88afa590u, 0xfffffffeu),
    Q62(0xe43b2effu, 0x00000002u), Q62(0x77c2aefeu, 0xfffffffau), Q62(0xf17ef9dfu, 0x0000000cu),
    Q62(0x9cf9a16bu, 0xffffffe0u), Q62(0x2b073155u, 0x0000004eu), Q62(0xd5260808u, 0xffffff33u),
    Q62(0xf4b5f437u, 0x00000233u), Q62(0x5915e8e0u, 0xfffff980u), Q62(0x74b4ab13u, 0x000014c4u),
    Q62(0xcaf7e30bu, 0xffffb6a3u), Q62(0x5baab19du, 0x00012747u), Q62(0x489f61d8u, 0xfffa7117u),
    Q62(0x7c6d6f7fu, 0x00232303u), Q62(0xb9c7dd72u, 0xfe98079cu), Q62(0x155a87f0u, 0x3725b767u),
);

// K0(x) less its logarithm, times x^0, at u = x^2 / 4, or K0 e^x / sqrt(u) at u = 2 / x.
fn F80_k0_fit(u: F80, piece: u32) -> F80 {
    let within = Q64_saturating_from_F80(u);
    var terms_0 = Q62_K0_FIT_0;
    var terms_1 = Q62_K0_FIT_1;
    var sum = Q62();
    for (var at = 0u; at < 24u; at++) { // trips: 24
        sum = Q62_fit_step(sum, within, select(terms_0[at], terms_1[at], piece == 1u));
    }
    return F80_of_fit(sum, 0);
}

// J1(x) / x^1 at u = x^2 / 16, or at u = 4 / x pi times its modulus over sqrt(u).
fn F32_j1_fit(u: F32, piece: u32) -> F32 {
    let t = F32_mul_add(u, 2.0, -1.0);
    var sum = select(6.8574054e-06f, -5.730846e-07f, piece == 1u);
    sum = F32_mul_add(sum, t, select(-1.3886318e-04f, 7.824562e-06f, piece == 1u));
    sum = F32_mul_add(sum, t, select(1.9736837e-03f, -2.4844447e-05f, piece == 1u));
    sum = F32_mul_add(sum, t, select(-1.835248e-02f, -1.8075579e-04f, piece == 1u));
    sum = F32_mul_add(sum, t, select(9.827405e-02f, 3.362936e-03f, piece == 1u));
    sum = F32_mul_add(sum, t, select(-2.3976406e-01f, 7.126493e-03f, piece == 1u));
    sum = F32_mul_add(sum, t, select(1.4149e-01f, 1.2569302e+00f, piece == 1u));
    return sum;
}

const Q62_J1_FIT_0 = array<Q62, 20>(
    Q62(0x00000000u, 0x00000000u), Q62(0x00000000u, 0x00000000u), Q62(0x00000000u, 0x00000000u),
    Q62(0x00000000u, 0x00000000u), Q62(0x00000000u, 0x00000000u), Q62(0x00000000u, 0x00000000u),
    Q62(0xffffffe2u, 0xffffffffu), Q62(0x00000ab7u, 0x00000000u), Q62(0xfffcc581u, 0xffffffffu),
    Q62(0x00d2517du, 0x00000000u), Q62(0xd3820f6eu, 0xffffffffu), Q62(0xad2af6b0u, 0x00000007u),
    Q62(0xe7ab23c4u, 0xfffffef1u), Q62(0xb8951b5du, 0x00001cb3u), Q62(0xdabad248u, 0xfffdbb69u),
    Q62(0x5e51134bu, 0x00205644u), Q62(0xc5890844u, 0xfed34f31u), Q62(0x28e35aaau, 0x064a1f3bu),
    Q62(0x34bad736u, 0xf0a7b4b9u), Q62(0xa261ce20u, 0x090e2c0bu),
);

const Q62_J1_FIT_1 = array<Q62, 20>(
    Q62(0x02d07a89u, 0x00000000u), Q62(0xfcaff4c3u, 0xffffffffu), Q62(0xf140954fu, 0xffffffffu),
    Q62(0x20e9c5a5u, 0x00000000u), Q62(0xefd814f4u, 0xffffffffu), Q62(0xdd960b8du, 0xffffffffu),
    Q62(0xbad2966fu, 0x00000000u), Q62(0xabbd1bc3u, 0xfffffffdu), Q62(0x28f02559u, 0x00000004u),
    Q62(0xf4154a6fu, 0x00000000u), Q62(0x37e41810u, 0xffffffdau), Q62(0xb10574c6u, 0x00000095u),
    Q62(0x40c3c275u, 0xffffff0eu), Q62(0xa2034503u, 0xfffffc72u), Q62(0x3035765fu, 0x000022c1u),
    Q62(0x4dad4444u, 0xffff9881u), Q62(0x270e9ad7u, 0xfffd08d8u), Q62(0xf3df0ae1u, 0x00371908u),
    Q62(0x4f8ecb22u, 0x0074c2ceu), Q62(0x902b78e1u, 0x50718b43u),
);

// J1(x) / x^1 at u = x^2 / 16, or at u = 4 / x pi times its modulus over sqrt(u).
fn F80_j1_fit(u: F80, piece: u32) -> F80 {
    let within = Q64_saturating_from_F80(u);
    var terms_0 = Q62_J1_FIT_0;
    var terms_1 = Q62_J1_FIT_1;
    var sum = Q62();
    for (var at = 0u; at < 20u; at++) { // trips: 20
        sum = Q62_fit_step(sum, within, select(terms_0[at], terms_1[at], piece == 1u));
    }
    return F80_of_fit(sum, 0);
}

// x^1 (Y1 - 2 log(x) J1 / pi) at u = x^2 / 16, or at u = 4 / x its phase less x, over pi.
fn F32_y1_fit(u: F32, piece: u32) -> F32 {
    let t = F32_mul_add(u, 2.0, -1.0);
    var sum = select(-8.7412795e-05f, 9.155593e-08f, piece == 1u);
    sum = F32_mul_add(sum, t, select(1.6333808e-03f, -4.5344913e-07f, piece == 1u));
    sum = F32_mul_add(sum, t, select(-2.0733114e-02f, 2.8392367e-07f, piece == 1u));
    sum = F32_mul_add(sum, t, select(1.620759e-01f, 1.0504919e-05f, piece == 1u));
    sum = F32_mul_add(sum, t, select(-6.2168044e-01f, -7.472818e-05f, piece == 1u));
    sum = F32_mul_add(sum, t, select(4.0713328e-01f, -2.757229e-04f, piece == 1u));
    sum = F32_mul_add(sum, t, select(1.8732344e+00f, 1.4630759e-02f, piece == 1u));
    sum = F32_mul_add(sum, t, select(2.3271e-02f, -7.3517793e-01f, piece == 1u));
    return sum;
}

const Q62_Y1_FIT_0 = array<Q62, 19>(
    Q62(0x00000000u, 0x00000000u), Q62(0x00000000u, 0x00000000u), Q62(0x00000000u, 0x00000000u),
    Q62(0xfffffffdu, 0xffffffffu), Q62(0x000000ffu, 0x00000000u), Q62(0xffffa86au, 0xffffffffu),
    Q62(0x0019ac83u, 0x00000000u), Q62(0xf9aad7f2u, 0xffffffffu), Q62(0x4ade9935u, 0x00000001u),
    Q62(0x42def991u, 0xffffffc9u), Q62(0x594184c8u, 0x00000727u), Q62(0xdc2be7bau, 0xffff4929u),
    Q62(0x49c802b7u, 0x000d5320u), Q62(0xf23064c5u, 0xff562725u), Q62(0x24074e53u, 0x052fc2c7u),
    Q62(0x73356f9bu, 0xec1b31adu), Q62(0xa3176278u, 0x0d073a99u), Q62(0xa18608ebu, 0x3bf18932u),
    Q62(0xa0b83d49u, 0x00bea2e1u),
);

const Q62_Y1_FIT_1 = array<Q62, 19>(
    Q62(0x0091e0b0u, 0x00000000u), Q62(0xfe961bb7u, 0xffffffffu), Q62(0xff47dabbu, 0xffffffffu),
    Q62(0x06b1d0feu, 0x00000000u), Q62(0xf26f13c8u, 0xffffffffu), Q62(0x12769c79u, 0x00000000u),
    Q62(0x045c6525u, 0x00000000u), Q62(0x6d8d0a97u, 0xffffffffu), Q62(0x287864beu, 0x00000002u),
    Q62(0xeb5f0eb5u, 0xfffffffbu), Q62(0xe90e959eu, 0xfffffffcu), Q62(0xdf861152u, 0x0000003bu),
    Q62(0xd10775c6u, 0xffffff0cu), Q62(0x10eb70c5u, 0x00000090u), Q62(0xd3eefcc5u, 0x00001608u),
    Q62(0xf9eb4e0au, 0xffff634au), Q62(0x0e7955b8u, 0xfffdbdc4u), Q62(0xa110606fu, 0x0077daecu),
    Q62(0x407bdc14u, 0xe8796c26u),
);

// x^1 (Y1 - 2 log(x) J1 / pi) at u = x^2 / 16, or at u = 4 / x its phase less x, over pi.
fn F80_y1_fit(u: F80, piece: u32) -> F80 {
    let within = Q64_saturating_from_F80(u);
    var terms_0 = Q62_Y1_FIT_0;
    var terms_1 = Q62_Y1_FIT_1;
    var sum = Q62();
    for (var at = 0u; at < 19u; at++) { // trips: 19
        sum = Q62_fit_step(sum, within, select(terms_0[at], terms_1[at], piece == 1u));
    }
    return F80_of_fit(sum, 1);
}

// I1(x) e^-x / sqrt(u) / (x u)^1 at u = 4 / (x + 4).
fn F32_i1e_fit(u: F32) -> F32 {
    let piece = u32(clamp(-1 - F32_exponent(u), 0, 1));
    let t = F32_mul_add(u, F32_power_of_two(i32(piece) + 1 + i32(piece < 1u)), select(-1.0, -3.0, piece < 1u));
    var sum = select(-6.073364e-07f, 3.0322403e-06f, piece == 1u);
    sum = F32_mul_add(sum, t, select(1.8791613e-07f, 2.9677215e-06f, piece == 1u));
    sum = F32_mul_add(sum, t, select(7.5665826e-06f, -1.3239064e-05f, piece == 1u));
    sum = F32_mul_add(sum, t, select(-2.0378255e-05f, -2.9433528e-05f, piece == 1u));
    sum = F32_mul_add(sum, t, select(-2.8231547e-05f, -1.607434e-05f, piece == 1u));
    sum = F32_mul_add(sum, t, select(3.066535e-04f, 5.9536196e-05f, piece == 1u));
    sum = F32_mul_add(sum, t, select(-2.6965686e-04f, 3.36043e-04f, piece == 1u));
    sum = F32_mul_add(sum, t, select(-3.6715143e-03f, 1.2743063e-03f, piece == 1u));
    sum = F32_mul_add(sum, t, select(4.8429584e-03f, 4.1870205e-03f, piece == 1u));
    sum = F32_mul_add(sum, t, select(6.510644e-02f, 1.2514949e-02f, piece == 1u));
    sum = F32_mul_add(sum, t, select(1.8225001e-01f, 3.376729e-02f, piece == 1u));
    sum = F32_mul_add(sum, t, select(2.514766e-01f, 7.4309535e-02f, piece == 1u));
    return sum;
}

const Q62_I1E_FIT_0 = array<Q62, 22>(
    Q62(0x00ac65e7u, 0x00000000u), Q62(0x07b26bdcu, 0x00000000u), Q62(0xd34e0761u, 0xffffffffu),
    Q62(0x470e4792u, 0x00000000u), Q62(0x7882f4cau, 0x00000000u), Q62(0xa1bffcceu, 0xfffffffbu),
    Q62(0x96e2a03du, 0x0000000eu), Q62(0x0bdee353u, 0xffffffedu), Q62(0x3d4f663fu, 0xffffffb8u),
    Q62(0x3a5f3216u, 0x000001ecu), Q62(0xd2b91401u, 0xfffffb6eu), Q62(0x1c2a1211u, 0xfffffc5du),
    Q62(0x5b5e4429u, 0x00003ef9u), Q62(0xee3255d2u, 0xffff5aafu), Q62(0x8ceb8db8u, 0xffff136du),
    Q62(0x0226d0bfu, 0x000a098au), Q62(0xb3ce530bu, 0xfff729e3u), Q62(0xe1549613u, 0xff87b1c3u),
    Q62(0xd980d341u, 0x009eb1afu), Q62(0xc7f8338bu, 0x08556855u), Q62(0x5ad503f4u, 0x1753f7dau),
    Q62(0x4f9abf74u, 0x2030626fu),
);

const Q62_I1E_FIT_1 = array<Q62, 22>(
    Q62(0xfffa65c8u, 0xffffffffu), Q62(0x0007fa24u, 0x00000000u), Q62(0x003eb85du, 0x00000000u),
    Q62(0xff2eab01u, 0xffffffffu), Q62(0xff71d502u, 0xffffffffu), Q62(0x09716360u, 0x00000000u),
    Q62(0xf010a204u, 0xffffffffu), Q62(0xbcc542afu, 0xffffffffu), Q62(0x282530f2u, 0x00000001u),
    Q62(0x357703fdu, 0x00000001u), Q62(0x63c8e49eu, 0xfffffff1u), Q62(0x16e5fbfdu, 0xfffffffbu),
    Q62(0xfef9aa61u, 0x000000b5u), Q62(0x5842d478u, 0x000000abu), Q62(0x61a234e4u, 0xfffff6bcu),
    Q62(0x8111b1a1u, 0xffffdda6u), Q62(0x0cfb8c85u, 0x00002af1u), Q62(0x93ea48e5u, 0x00044f43u),
    Q62(0xff5363eeu, 0x001f3bd3u), Q62(0xd393e2dcu, 0x00ad5060u), Q62(0xf90180e5u, 0x03360405u),
    Q62(0x4420163du, 0x0c26ddc8u),
);

const Q62_I1E_FIT_2 = array<Q62, 22>(
    Q62(0xfffffff8u, 0xffffffffu), Q62(0x0000000eu, 0x00000000u), Q62(0x00000093u, 0x00000000u),
    Q62(0xffffff85u, 0xffffffffu), Q62(0xfffff8b1u, 0xffffffffu), Q62(0xfffff9f3u, 0xffffffffu),
    Q62(0x0000451bu, 0x00000000u), Q62(0x00010a94u, 0x00000000u), Q62(0x00008d58u, 0x00000000u),
    Q62(0xfff4ede5u, 0xffffffffu), Q62(0xffb3f164u, 0xffffffffu), Q62(0xfe76052au, 0xffffffffu),
    Q62(0xf8b36ab4u, 0xffffffffu), Q62(0xebe01245u, 0xffffffffu), Q62(0x0785d4c4u, 0x00000001u),
    Q62(0x8bc4ff2du, 0x0000001du), Q62(0x7f0edfe6u, 0x00000202u), Q62(0xa2b96315u, 0x00001de3u),
    Q62(0x3fb45ba4u, 0x000196bdu), Q62(0xbf9a2725u, 0x001413f8u), Q62(0xd1d63be3u, 0x00e730a6u),
    Q62(0x4c3b1121u, 0x0885fe29u),
);

const Q62_I1E_FIT_3 = array<Q62, 22>(
    Q62(0x00000000u, 0x00000000u), Q62(0x00000000u, 0x00000000u), Q62(0x00000000u, 0x00000000u),
    Q62(0x00000000u, 0x00000000u), Q62(0xffffffffu, 0xffffffffu), Q62(0xfffffffcu, 0xffffffffu),
    Q62(0xffffffe3u, 0xffffffffu), Q62(0xffffff1fu, 0xffffffffu), Q62(0xfffff8e4u, 0xffffffffu),
    Q62(0xffffc6b3u, 0xffffffffu), Q62(0xfffe5a52u, 0xffffffffu), Q62(0xfff7a548u, 0xffffffffu),
    Q62(0x0027f0fau, 0x00000000u), Q62(0x091585feu, 0x00000000u), Q62(0xcf4a84f0u, 0x00000000u),
    Q62(0xfecc880cu, 0x0000000eu), Q62(0xc1f788d7u, 0x000000fbu), Q62(0xdd2ea32au, 0x00000f80u),
    Q62(0x0dc12735u, 0x0000e7fcu), Q62(0x2b371f2fu, 0x000cd0e0u), Q62(0xb05bd4e0u, 0x00a6c1beu),
    Q62(0x3453a698u, 0x06fcdb94u),
);

// I1(x) e^-x / sqrt(u) / (x u)^1 at u = 4 / (x + 4).
fn F80_i1e_fit(u: F80) -> F80 {
    let piece = u32(clamp(-1 - u.exponent, 0, 3));
    let within = U64_shl(Q64_saturating_from_F80(u), piece + u32(piece < 3u));
    var terms_0 = Q62_I1E_FIT_0;
    var terms_1 = Q62_I1E_FIT_1;
    var terms_2 = Q62_I1E_FIT_2;
    var terms_3 = Q62_I1E_FIT_3;
    var sum = Q62();
    for (var at = 0u; at < 22u; at++) { // trips: 22
        sum = Q62_fit_step(sum, within, select(select(select(terms_0[at], terms_1[at], piece == 1u), terms_2[at], piece == 2u), terms_3[at], piece == 3u));
    }
    return F80_of_fit(sum, -1);
}

// I1(x) / x^1 at u = x^2 / 4.
fn F32_i1_fit(u: F32) -> F32 {
    let t = F32_mul_add(u, 2.0, -1.0);
    var sum = 1.1791332e-05f;
    sum = F32_mul_add(sum, t, 4.7952548e-04f);
    sum = F32_mul_add(sum, t, 1.1785694e-02f);
    sum = F32_mul_add(sum, t, 1.4717968e-01f);
    sum = F32_mul_add(sum, t, 6.3586175e-01f);
    return sum;
}

const Q62_I1_FIT_0 = array<Q62, 9>(
    Q62(0x0013bfcau, 0x00000000u), Q62(0x0b2bad54u, 0x00000000u), Q62(0xeba41373u, 0x00000004u),
    Q62(0xfc1684adu, 0x000001a0u), Q62(0x4fc6c709u, 0x000062e2u), Q62(0xda9b3cd6u, 0x000fb483u),
    Q62(0xf92f1fedu, 0x01823193u), Q62(0xed7bbb05u, 0x12d6c91du), Q62(0x9aab6fc4u, 0x5163eac7u),
);

// I1(x) / x^1 at u = x^2 / 4.
fn F80_i1_fit(u: F80) -> F80 {
    let within = Q64_saturating_from_F80(u);
    var terms_0 = Q62_I1_FIT_0;
    var sum = Q62();
    for (var at = 0u; at < 9u; at++) { // trips: 9
        sum = Q62_fit_step(sum, within, terms_0[at]);
    }
    return F80_of_fit(sum, -1);
}

// K1(x) less its logarithm, times x^1, at u = x^2 / 4, or K1 e^x / sqrt(u) at u = 2 / x.
fn F32_k1_fit(u: F32, piece: u32) -> F32 {
    let t = F32_mul_add(u, 2.0, -1.0);
    var sum = select(-1.22385115e-08f, 2.598118e-06f, piece == 1u);
    sum = F32_mul_add(sum, t, select(-9.806989e-07f, -7.924033e-06f, piece == 1u));
    sum = F32_mul_add(sum, t, select(-5.5529363e-05f, 2.2679562e-05f, piece == 1u));
    sum = F32_mul_add(sum, t, select(-2.0639373e-03f, -9.764185e-05f, piece == 1u));
    sum = F32_mul_add(sum, t, select(-4.4857103e-02f, 5.2039337e-04f, piece == 1u));
    sum = F32_mul_add(sum, t, select(-4.642114e-01f, -3.936493e-03f, piece == 1u));
    sum = F32_mul_add(sum, t, select(-1.4177669e+00f, 7.307929e-02f, piece == 1u));
    sum = F32_mul_add(sum, t, select(3.5967596e-03f, 9.6389395e-01f, piece == 1u));
    return sum;
}

const Q62_K1_FIT_0 = array<Q62, 24>(
    Q62(0x00000000u, 0x00000000u), Q62(0x00000000u, 0x00000000u), Q62(0x00000000u, 0x00000000u),
    Q62(0x00000000u, 0x00000000u), Q62(0x00000000u, 0x00000000u), Q62(0x00000000u, 0x00000000u),
    Q62(0x00000000u, 0x00000000u), Q62(0x00000000u, 0x00000000u), Q62(0x00000000u, 0x00000000u),
    Q62(0x00000000u, 0x00000000u), Q62(0x00000000u, 0x00000000u), Q62(0x00000000u, 0x00000000u),
    Q62(0xffffff9bu, 0xffffffffu), Q62(0xffffabc1u, 0xffffffffu), Q62(0xffc682a3u, 0xffffffffu),
    Q62(0xe0bfed2cu, 0xffffffffu), Q62(0xdc68ae97u, 0xfffffff2u), Q62(0x3a061716u, 0xfffffbe3u),
    Q62(0xcc7159d0u, 0xffff1717u), Q62(0x3203769cu, 0xffde2f38u), Q62(0x1a7dacb5u, 0xfd210faau),
    Q62(0xebc5f533u, 0xe24a5c38u), Q62(0x9a2ba10au, 0xa5434e86u), Q62(0x24babc92u, 0x003aede7u),
);

const Q62_K1_FIT_1 = array<Q62, 24>(
    Q62(0x0ea0343au, 0x00000000u), Q62(0xe8cf03c0u, 0xffffffffu), Q62(0xd15d214cu, 0xffffffffu),
    Q62(0x41d403e5u, 0x00000000u), Q62(0x75725064u, 0x00000000u), Q62(0x52d86972u, 0xffffffffu),
    Q62(0xdd0c689du, 0xffffffffu), Q62(0xefcc0ac4u, 0xffffffffu), Q62(0xa6e6d79au, 0x00000001u),
    Q62(0xb60264c7u, 0xfffffffcu), Q62(0x62841fe0u, 0x00000006u), Q62(0xf418b652u, 0xfffffff0u),
    Q62(0xcb744b6du, 0x00000024u), Q62(0x58e8271au, 0xffffffa3u), Q62(0x3937f74bu, 0x000000f5u),
    Q62(0x94cd54bfu, 0xfffffd4fu), Q62(0xc8c7dd16u, 0x00000818u), Q62(0x33c17667u, 0xffffe56cu),
    Q62(0xb5830406u, 0x00006168u), Q62(0x1bbcc39cu, 0xfffe6200u), Q62(0xa8154ebau, 0x00088606u),
    Q62(0xa48af780u, 0xffbf8213u), Q62(0x4ec6c6a2u, 0x04ad54cdu), Q62(0x2677d04eu, 0x3db0703bu),
);

// K1(x) less its logarithm, times x^1, at u = x^2 / 4, or K1 e^x / sqrt(u) at u = 2 / x.
fn F80_k1_fit(u: F80, piece: u32) -> F80 {
    let within = Q64_saturating_from_F80(u);
    var terms_0 = Q62_K1_FIT_0;
    var terms_1 = Q62_K1_FIT_1;
    var sum = Q62();
    for (var at = 0u; at < 24u; at++) { // trips: 24
        sum = Q62_fit_step(sum, within, select(terms_0[at], terms_1[at], piece == 1u));
    }
    return F80_of_fit(sum, 0);
}
