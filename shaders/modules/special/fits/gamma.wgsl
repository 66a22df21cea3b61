// Written by scripts/special_fits.py: change that, not this.

#import special/arithmetic

// (gamma(2 + r) - 1) / r at u = r + 1/2.
fn F32_gamma_fit(u: F32) -> F32 {
    let t = F32_mul_add(u, 2.0, -1.0);
    var sum = -4.2472793e-06f;
    sum = F32_mul_add(sum, t, 1.8814178e-05f);
    sum = F32_mul_add(sum, t, -4.397889e-05f);
    sum = F32_mul_add(sum, t, 3.4672313e-04f);
    sum = F32_mul_add(sum, t, -1.6902157e-05f);
    sum = F32_mul_add(sum, t, 9.2816455e-03f);
    sum = F32_mul_add(sum, t, 2.0394256e-02f);
    sum = F32_mul_add(sum, t, 2.0592013e-01f);
    sum = F32_mul_add(sum, t, 4.2278433e-01f);
    return sum;
}

const Q62_GAMMA_FIT_0 = array<Q62, 19>(
    Q62(0xfd3ed748u, 0xffffffffu), Q62(0x0ad77f6eu, 0x00000000u), Q62(0xe1b9a712u, 0xffffffffu),
    Q62(0x79d88c88u, 0x00000000u), Q62(0xfebc53dau, 0xfffffffdu), Q62(0x027c6428u, 0x00000008u),
    Q62(0x2202bdecu, 0xffffffe0u), Q62(0x91142addu, 0x0000007fu), Q62(0xb4e2d766u, 0xfffffe06u),
    Q62(0xd85f3c6cu, 0x00000808u), Q62(0x0e65d619u, 0xffffe1deu), Q62(0x2479fe06u, 0x000089e2u),
    Q62(0x16f44c6au, 0xfffe8a19u), Q62(0x565cacb3u, 0x000b6bf7u), Q62(0x45f89df4u, 0xffff7406u),
    Q62(0x0f24e5f5u, 0x01301fbbu), Q62(0x08ca1125u, 0x029c4733u), Q62(0x96bec24au, 0x1a5b978bu),
    Q62(0x41279c33u, 0x361dcc0eu),
);

// (gamma(2 + r) - 1) / r at u = r + 1/2.
fn F80_gamma_fit(u: F80) -> F80 {
    let within = Q64_saturating_from_F80(u);
    var terms_0 = Q62_GAMMA_FIT_0;
    var sum = Q62();
    for (var at = 0u; at < 19u; at++) { // trips: 19
        sum = Q62_fit_step(sum, within, terms_0[at]);
    }
    return F80_of_fit(sum, -1);
}

// gammaln(1 + t) / t / (t - 1) at u = t / 2, or gammaln(x) - (x - 1/2) (log(x) - 1) at u = 3 / x.
fn F32_gammaln_fit(u: F32, piece: u32) -> F32 {
    let t = F32_mul_add(u, 2.0, -1.0);
    var sum = select(1.930875e-05f, -1.1785039e-13f, piece == 1u);
    sum = F32_mul_add(sum, t, select(-3.8734208e-05f, 1.971241e-12f, piece == 1u));
    sum = F32_mul_add(sum, t, select(2.0249377e-05f, -5.2418356e-12f, piece == 1u));
    sum = F32_mul_add(sum, t, select(-5.2419444e-05f, -2.7791765e-11f, piece == 1u));
    sum = F32_mul_add(sum, t, select(1.9579947e-04f, 2.6315666e-10f, piece == 1u));
    sum = F32_mul_add(sum, t, select(-4.2557137e-04f, -2.918603e-10f, piece == 1u));
    sum = F32_mul_add(sum, t, select(9.105063e-04f, -9.692031e-09f, piece == 1u));
    sum = F32_mul_add(sum, t, select(-2.1020616e-03f, 6.5983826e-08f, piece == 1u));
    sum = F32_mul_add(sum, t, select(4.9994807e-03f, 4.4496312e-07f, piece == 1u));
    sum = F32_mul_add(sum, t, select(-1.2384975e-02f, -1.1907601e-05f, piece == 1u));
    sum = F32_mul_add(sum, t, select(3.296495e-02f, -3.760151e-05f, piece == 1u));
    sum = F32_mul_add(sum, t, select(-1.0031727e-01f, 1.3850804e-02f, piece == 1u));
    sum = F32_mul_add(sum, t, select(4.2278433e-01f, 4.3281466e-01f, piece == 1u));
    return sum;
}

const Q62_GAMMALN_FIT_0 = array<Q62, 28>(
    Q62(0x3dbf771du, 0xfffffffeu), Q62(0x659c564eu, 0x00000003u), Q62(0x4d947f86u, 0x00000005u),
    Q62(0xa3b0a708u, 0xfffffff6u), Q62(0xc692ca4fu, 0xffffffecu), Q62(0x10056ccau, 0x00000023u),
    Q62(0x4fd9da86u, 0xfffffffeu), Q62(0x376ab109u, 0x0000000cu), Q62(0x3f70f19bu, 0xffffff90u),
    Q62(0x4a110271u, 0x000000e0u), Q62(0x4914abfau, 0xfffffe70u), Q62(0xcdcead1fu, 0x00000351u),
    Q62(0xddf6cfbeu, 0xfffff8d2u), Q62(0x1dfe0d7du, 0x00000f32u), Q62(0xac6e9086u, 0xffffdfbbu),
    Q62(0xe74bec8au, 0x000044f6u), Q62(0x7444d8e0u, 0xffff6bd7u), Q62(0x7b7217fcu, 0x0001402fu),
    Q62(0xa1b2dac3u, 0xfffd46f2u), Q62(0xc11df10cu, 0x0005fb5cu), Q62(0xfe257314u, 0xfff2b4adu),
    Q62(0xf9ef9f67u, 0x001dfebcu), Q62(0x81aa76f8u, 0xffbaebb7u), Q62(0x29caa1e8u, 0x00a3cba4u),
    Q62(0xc562d528u, 0xfe6a31ddu), Q62(0xca4d75d8u, 0x04383277u), Q62(0x0af7b12bu, 0xf328cd7bu),
    Q62(0x41279c12u, 0x361dcc0eu),
);

const Q62_GAMMALN_FIT_1 = array<Q62, 28>(
    Q62(0x00000000u, 0x00000000u), Q62(0x00000001u, 0x00000000u), Q62(0x00000002u, 0x00000000u),
    Q62(0xfffffff9u, 0xffffffffu), Q62(0x00000005u, 0x00000000u), Q62(0x00000015u, 0x00000000u),
    Q62(0xffffff99u, 0xffffffffu), Q62(0x000000efu, 0x00000000u), Q62(0xffffffd4u, 0xffffffffu),
    Q62(0xfffff80fu, 0xffffffffu), Q62(0x00002055u, 0x00000000u), Q62(0xffffd481u, 0xffffffffu),
    Q62(0xffff4048u, 0xffffffffu), Q62(0x0005144eu, 0x00000000u), Q62(0xfff57a29u, 0xffffffffu),
    Q62(0xffdf3b68u, 0xffffffffu), Q62(0x013b3cf5u, 0x00000000u), Q62(0xfd33bba0u, 0xffffffffu),
    Q62(0xf088273fu, 0xffffffffu), Q62(0x909da8d7u, 0x00000000u), Q62(0x5fa9bd59u, 0xffffffffu),
    Q62(0x2fc4c9ffu, 0xffffffebu), Q62(0xb2f5d139u, 0x0000008du), Q62(0x8d0e5818u, 0x000003bbu),
    Q62(0x9f071777u, 0xffff9c1cu), Q62(0x5f917406u, 0xfffec493u), Q62(0xc57926bcu, 0x01c5dcf8u),
    Q62(0x51b8c5f6u, 0x37667889u),
);

// gammaln(1 + t) / t / (t - 1) at u = t / 2, or gammaln(x) - (x - 1/2) (log(x) - 1) at u = 3 / x.
fn F80_gammaln_fit(u: F80, piece: u32) -> F80 {
    let within = Q64_saturating_from_F80(u);
    var terms_0 = Q62_GAMMALN_FIT_0;
    var terms_1 = Q62_GAMMALN_FIT_1;
    var sum = Q62();
    for (var at = 0u; at < 28u; at++) { // trips: 28
        sum = Q62_fit_step(sum, within, select(terms_0[at], terms_1[at], piece == 1u));
    }
    return F80_of_fit(sum, -1);
}

// pi r cot(pi r) at u = 4 r^2.
fn F32_cotangent_fit(u: F32) -> F32 {
    let t = F32_mul_add(u, 2.0, -1.0);
    var sum = -2.9070663e-06f;
    sum = F32_mul_add(sum, t, -2.0246927e-05f);
    sum = F32_mul_add(sum, t, -1.3597138e-04f);
    sum = F32_mul_add(sum, t, -9.5379393e-04f);
    sum = F32_mul_add(sum, t, -6.7402744e-03f);
    sum = F32_mul_add(sum, t, -4.9435757e-02f);
    sum = F32_mul_add(sum, t, -4.9312085e-01f);
    sum = F32_mul_add(sum, t, 5.504098e-01f);
    return sum;
}

const Q62_COTANGENT_FIT_0 = array<Q62, 16>(
    Q62(0xffdb0685u, 0xffffffffu), Q62(0xfefe8170u, 0xffffffffu), Q62(0xf9896ff8u, 0xffffffffu),
    Q62(0xd2bd1585u, 0xffffffffu), Q62(0xc23b3fe3u, 0xfffffffeu), Q62(0x4fa6136au, 0xfffffff7u),
    Q62(0x2e51a24bu, 0xffffffc3u), Q62(0x43b1a923u, 0xfffffe56u), Q62(0xc975d873u, 0xfffff45bu),
    Q62(0x8f231bddu, 0xffffae80u), Q62(0xcf77f8cbu, 0xfffdc546u), Q62(0x75823177u, 0xfff05d56u),
    Q62(0x34250b78u, 0xff91915bu), Q62(0x96c843a8u, 0xfcd60bd8u), Q62(0x48fbca9fu, 0xe070b540u),
    Q62(0xff7f1b8eu, 0x2339ea02u),
);

// pi r cot(pi r) at u = 4 r^2.
fn F80_cotangent_fit(u: F80) -> F80 {
    let within = Q64_saturating_from_F80(u);
    var terms_0 = Q62_COTANGENT_FIT_0;
    var sum = Q62();
    for (var at = 0u; at < 16u; at++) { // trips: 16
        sum = Q62_fit_step(sum, within, terms_0[at]);
    }
    return F80_of_fit(sum, 0);
}

// digamma(x + 1) - log(x + 4) at u = 4 / (x + 4).
fn F32_digamma_fit(u: F32) -> F32 {
    let t = F32_mul_add(u, 2.0, -1.0);
    var sum = -1.522515e-03f;
    sum = F32_mul_add(sum, t, -2.2838803e-03f);
    sum = F32_mul_add(sum, t, 2.283297e-03f);
    sum = F32_mul_add(sum, t, 2.8534648e-03f);
    sum = F32_mul_add(sum, t, -5.1420503e-03f);
    sum = F32_mul_add(sum, t, -7.1478556e-03f);
    sum = F32_mul_add(sum, t, -3.554508e-03f);
    sum = F32_mul_add(sum, t, -7.059768e-03f);
    sum = F32_mul_add(sum, t, -1.5827967e-02f);
    sum = F32_mul_add(sum, t, -2.6347773e-02f);
    sum = F32_mul_add(sum, t, -4.4185024e-02f);
    sum = F32_mul_add(sum, t, -7.775406e-02f);
    sum = F32_mul_add(sum, t, -1.4322275e-01f);
    sum = F32_mul_add(sum, t, -2.9069126e-01f);
    sum = F32_mul_add(sum, t, -7.705835e-01f);
    sum = F32_mul_add(sum, t, -5.7332385e-01f);
    return sum;
}

const Q62_DIGAMMA_FIT_0 = array<Q62, 27>(
    Q62(0x1cfa0f5au, 0xffffffffu), Q62(0x07d60c76u, 0xfffffffeu), Q62(0x6406354au, 0x00000001u),
    Q62(0x989a68a9u, 0x00000002u), Q62(0x1985529cu, 0xfffffff4u), Q62(0x1924bcbeu, 0xffffffe6u),
    Q62(0x1d0f681eu, 0xffffffe3u), Q62(0x79ae6eeeu, 0xffffffb9u), Q62(0x6ed79c2du, 0xffffff37u),
    Q62(0x61861d0cu, 0xfffffe2fu), Q62(0xdffc39a9u, 0xfffffbdfu), Q62(0x3caa567eu, 0xfffff65du),
    Q62(0x0a124b5fu, 0xffffe975u), Q62(0x4726a3f0u, 0xffffcb67u), Q62(0x1a63a728u, 0xffff854au),
    Q62(0x1a9c548bu, 0xfffee1a3u), Q62(0x8914d98fu, 0xfffd63a1u), Q62(0x58fd995bu, 0xfff9e78eu),
    Q62(0xea7da1c5u, 0xfff1c260u), Q62(0x755e4c7eu, 0xffdeae93u), Q62(0xa5e33823u, 0xffb1ce99u),
    Q62(0xb7d6715du, 0xff4744a6u), Q62(0xd96d6ba2u, 0xfe45325au), Q62(0x0db9df74u, 0xfbb75b46u),
    Q62(0xb2244ac5u, 0xf4825ceeu), Q62(0x886c012du, 0xd8adc10eu), Q62(0x18369b22u, 0xbc6a5423u),
);

const Q62_DIGAMMA_FIT_1 = array<Q62, 27>(
    Q62(0xffffffb3u, 0xffffffffu), Q62(0xfffffeb8u, 0xffffffffu), Q62(0xfffffc79u, 0xffffffffu),
    Q62(0xfffff099u, 0xffffffffu), Q62(0xffffb72fu, 0xffffffffu), Q62(0xfffec4cau, 0xffffffffu),
    Q62(0xfffab4b2u, 0xffffffffu), Q62(0xffe90e1fu, 0xffffffffu), Q62(0xff9c83f2u, 0xffffffffu),
    Q62(0xfe50d629u, 0xffffffffu), Q62(0xf8b3337du, 0xffffffffu), Q62(0xe05aa4a5u, 0xffffffffu),
    Q62(0x76c78333u, 0xffffffffu), Q62(0xacc26cbcu, 0xfffffffdu), Q62(0xe84cb93fu, 0xfffffff5u),
    Q62(0x25adfecbu, 0xffffffd4u), Q62(0x246aa5afu, 0xffffff41u), Q62(0x22e0b556u, 0xfffffcbfu),
    Q62(0x0f97a0cbu, 0xfffff1beu), Q62(0x033b38d2u, 0xffffc117u), Q62(0x34a85423u, 0xfffee759u),
    Q62(0x97156e63u, 0xfffb0553u), Q62(0x6e1bc2acu, 0xffe8b1d6u), Q62(0x89b58d9eu, 0xff8cede6u),
    Q62(0xee8b4c36u, 0xfd87fb87u), Q62(0x545c315fu, 0xee1fa3cfu), Q62(0x2f96bea9u, 0xf037cf05u),
);

// digamma(x + 1) - log(x + 4) at u = 4 / (x + 4).
fn F80_digamma_fit(u: F80) -> F80 {
    let piece = u32(clamp(-1 - u.exponent, 0, 1));
    let within = U64_shl(Q64_saturating_from_F80(u), piece + u32(piece < 1u));
    var terms_0 = Q62_DIGAMMA_FIT_0;
    var terms_1 = Q62_DIGAMMA_FIT_1;
    var sum = Q62();
    for (var at = 0u; at < 27u; at++) { // trips: 27
        sum = Q62_fit_step(sum, within, select(terms_0[at], terms_1[at], piece == 1u));
    }
    return F80_of_fit(sum, 0);
}

// trigamma(x + 1) / u at u = 4 / (x + 4).
fn F32_trigamma_fit(u: F32) -> F32 {
    let piece = u32(clamp(-1 - F32_exponent(u), 0, 1));
    let t = F32_mul_add(u, F32_power_of_two(i32(piece) + 1 + i32(piece < 1u)), select(-1.0, -3.0, piece < 1u));
    var sum = select(1.1057043e-04f, 2.792858e-09f, piece == 1u);
    sum = F32_mul_add(sum, t, select(2.2886157e-04f, 1.1109799e-08f, piece == 1u));
    sum = F32_mul_add(sum, t, select(8.419334e-05f, 3.4189938e-08f, piece == 1u));
    sum = F32_mul_add(sum, t, select(2.20328e-04f, 1.3686203e-07f, piece == 1u));
    sum = F32_mul_add(sum, t, select(1.0770436e-03f, 5.575949e-07f, piece == 1u));
    sum = F32_mul_add(sum, t, select(2.2226633e-03f, 2.192473e-06f, piece == 1u));
    sum = F32_mul_add(sum, t, select(4.192822e-03f, 8.543356e-06f, piece == 1u));
    sum = F32_mul_add(sum, t, select(8.692199e-03f, 3.30455e-05f, piece == 1u));
    sum = F32_mul_add(sum, t, select(1.7849986e-02f, 1.2661706e-04f, piece == 1u));
    sum = F32_mul_add(sum, t, select(3.5587963e-02f, 4.8025136e-04f, piece == 1u));
    sum = F32_mul_add(sum, t, select(6.930642e-02f, 1.8023263e-03f, piece == 1u));
    sum = F32_mul_add(sum, t, select(1.3127838e-01f, 6.6899625e-03f, piece == 1u));
    sum = F32_mul_add(sum, t, select(2.4037279e-01f, 2.4555162e-02f, piece == 1u));
    sum = F32_mul_add(sum, t, select(4.2291367e-01f, 8.9117356e-02f, piece == 1u));
    sum = F32_mul_add(sum, t, select(7.107962e-01f, 3.198297e-01f, piece == 1u));
    return sum;
}

const Q62_TRIGAMMA_FIT_0 = array<Q62, 30>(
    Q62(0x8583031cu, 0x00000001u), Q62(0x43e5ed62u, 0x00000003u), Q62(0xf7b6b6aau, 0xfffffffbu),
    Q62(0x2001e964u, 0xfffffff8u), Q62(0xa279ccc4u, 0x00000014u), Q62(0x666d0b9eu, 0x0000002au),
    Q62(0x472cf26au, 0x00000012u), Q62(0x3e2f44adu, 0x00000030u), Q62(0xdff3bb09u, 0x000000d0u),
    Q62(0x71f1a620u, 0x000001c7u), Q62(0xd8c2c8d8u, 0x00000395u), Q62(0x4908e755u, 0x000007f8u),
    Q62(0x55fc02dfu, 0x000011d5u), Q62(0xed27aa3eu, 0x00002738u), Q62(0x80661f93u, 0x000055e1u),
    Q62(0xc54d4dd0u, 0x0000bb85u), Q62(0x4eaf1283u, 0x0001978du), Q62(0x2b943b9bu, 0x000370dfu),
    Q62(0xe2af9507u, 0x000763e9u), Q62(0x032e92c9u, 0x000fc16fu), Q62(0x5bb972a9u, 0x00214bc3u),
    Q62(0xadc58a53u, 0x0045a03cu), Q62(0x8899f30bu, 0x008fc038u), Q62(0x6cf16a52u, 0x01243593u),
    Q62(0x2e950309u, 0x0246c87cu), Q62(0xf4927439u, 0x046f8c33u), Q62(0xe9736eb3u, 0x0866e47au),
    Q62(0x080e4aa1u, 0x0f62442bu), Q62(0x52ae8292u, 0x1b110456u), Q62(0x19aefd39u, 0x2d7daf35u),
);

const Q62_TRIGAMMA_FIT_1 = array<Q62, 30>(
    Q62(0x00000009u, 0x00000000u), Q62(0x00000025u, 0x00000000u), Q62(0x00000059u, 0x00000000u),
    Q62(0x00000176u, 0x00000000u), Q62(0x000006fcu, 0x00000000u), Q62(0x00001d03u, 0x00000000u),
    Q62(0x000076bdu, 0x00000000u), Q62(0x0001ec72u, 0x00000000u), Q62(0x0007f827u, 0x00000000u),
    Q62(0x0020e793u, 0x00000000u), Q62(0x008785b6u, 0x00000000u), Q62(0x022cb4b5u, 0x00000000u),
    Q62(0x08e81468u, 0x00000000u), Q62(0x245b9c90u, 0x00000000u), Q62(0x93df4e5cu, 0x00000000u),
    Q62(0x56f1cf19u, 0x00000002u), Q62(0x6ecdd17eu, 0x00000009u), Q62(0xd5a1f19cu, 0x00000025u),
    Q62(0xdf7b5805u, 0x00000096u), Q62(0xbd56e567u, 0x00000255u), Q62(0x167bc9bau, 0x0000092fu),
    Q62(0xd257265eu, 0x000023d5u), Q62(0x9b291afcu, 0x00008a9bu), Q62(0xeb5bde5du, 0x00021311u),
    Q62(0xb428b7d0u, 0x0007de51u), Q62(0x15097358u, 0x001d8781u), Q62(0xaa9c131du, 0x006d9bbcu),
    Q62(0x21722faeu, 0x01924fcfu), Q62(0x33a34d8du, 0x05b41948u), Q62(0x2ae8f3a8u, 0x1478170cu),
);

// trigamma(x + 1) / u at u = 4 / (x + 4).
fn F80_trigamma_fit(u: F80) -> F80 {
    let piece = u32(clamp(-1 - u.exponent, 0, 1));
    let within = U64_shl(Q64_saturating_from_F80(u), piece + u32(piece < 1u));
    var terms_0 = Q62_TRIGAMMA_FIT_0;
    var terms_1 = Q62_TRIGAMMA_FIT_1;
    var sum = Q62();
    for (var at = 0u; at < 30u; at++) { // trips: 30
        sum = Q62_fit_step(sum, within, select(terms_0[at], terms_1[at], piece == 1u));
    }
    return F80_of_fit(sum, 0);
}
