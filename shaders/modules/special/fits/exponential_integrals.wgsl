// Written by scripts/special_fits.py: change that, not this.

#import special/arithmetic

// Ei(x) - log |x| at u = x / 4 + 1/2.
fn F32_expi_near_fit(u: F32) -> F32 {
    let t = F32_mul_add(u, 2.0, -1.0);
    var sum = 1.7010262e-04f;
    sum = F32_mul_add(sum, t, 8.6721475e-04f);
    sum = F32_mul_add(sum, t, 3.6146154e-03f);
    sum = F32_mul_add(sum, t, 1.4749555e-02f);
    sum = F32_mul_add(sum, t, 5.3339276e-02f);
    sum = F32_mul_add(sum, t, 1.6669014e-01f);
    sum = F32_mul_add(sum, t, 4.4444337e-01f);
    sum = F32_mul_add(sum, t, 9.999971e-01f);
    sum = F32_mul_add(sum, t, 2e+00f);
    sum = F32_mul_add(sum, t, 5.7721573e-01f);
    return sum;
}

const Q62_EXPI_NEAR_FIT_0 = array<Q62, 18>(
    Q62(0x0190c0f3u, 0x00000000u), Q62(0x0e2ca0cdu, 0x00000000u), Q62(0x72a57689u, 0x00000000u),
    Q62(0x992146a0u, 0x00000003u), Q62(0x2a59d650u, 0x0000001bu), Q62(0x4a6c721bu, 0x000000bfu),
    Q62(0x0c8289f9u, 0x000004e4u), Q62(0xe520f6d2u, 0x00001d96u), Q62(0xc4a2c2c1u, 0x0000a462u),
    Q62(0x0388cde9u, 0x00034034u), Q62(0x7c90ab56u, 0x000edc5bu), Q62(0x91f5a8b4u, 0x003cae75u),
    Q62(0xa7412bf8u, 0x00da740du), Q62(0xaaac0b67u, 0x02aaaaaau), Q62(0x1c71c27au, 0x071c71c7u),
    Q62(0xfffff2c3u, 0x0fffffffu), Q62(0x00000014u, 0x20000000u), Q62(0x37db0c8fu, 0x093c467eu),
);

// Ei(x) - log |x| at u = x / 4 + 1/2.
fn F80_expi_near_fit(u: F80) -> F80 {
    let within = Q64_saturating_from_F80(u);
    var terms_0 = Q62_EXPI_NEAR_FIT_0;
    var sum = Q62();
    for (var at = 0u; at < 18u; at++) { // trips: 18
        sum = Q62_fit_step(sum, within, terms_0[at]);
    }
    return F80_of_fit(sum, 2);
}

// E1(x) e^x / u at u = 2 / x.
fn F32_exp1_fit(u: F32) -> F32 {
    let t = F32_mul_add(u, 2.0, -1.0);
    var sum = 2.4865174e-05f;
    sum = F32_mul_add(sum, t, -3.765121e-05f);
    sum = F32_mul_add(sum, t, -1.5667712e-05f);
    sum = F32_mul_add(sum, t, 7.803363e-06f);
    sum = F32_mul_add(sum, t, 9.893015e-05f);
    sum = F32_mul_add(sum, t, -1.7737095e-04f);
    sum = F32_mul_add(sum, t, 3.072443e-04f);
    sum = F32_mul_add(sum, t, -7.18797e-04f);
    sum = F32_mul_add(sum, t, 1.805658e-03f);
    sum = F32_mul_add(sum, t, -4.953219e-03f);
    sum = F32_mul_add(sum, t, 1.5751977e-02f);
    sum = F32_mul_add(sum, t, -6.345645e-02f);
    sum = F32_mul_add(sum, t, 4.126913e-01f);
    return sum;
}

const Q62_EXP1_FIT_0 = array<Q62, 20>(
    Q62(0xffff780cu, 0xffffffffu), Q62(0x00024c30u, 0x00000000u), Q62(0xfff87901u, 0xffffffffu),
    Q62(0x002225d7u, 0x00000000u), Q62(0xff5e2812u, 0xffffffffu), Q62(0x02ed1615u, 0x00000000u),
    Q62(0xf243d185u, 0xffffffffu), Q62(0x41bb2b81u, 0x00000000u), Q62(0xbf428851u, 0xfffffffeu),
    Q62(0x3fc71df9u, 0x00000006u), Q62(0x08e967abu, 0xffffffe0u), Q62(0x5e52af75u, 0x000000a8u),
    Q62(0xee2285a1u, 0xfffffc69u), Q62(0x4f5da770u, 0x00001463u), Q62(0x2337f491u, 0xffff85f3u),
    Q62(0x52db84d3u, 0x00030c9fu), Q62(0x9ec9b594u, 0xffeaae9eu), Q62(0x7417e60du, 0x00a97b35u),
    Q62(0xe94a1720u, 0xf982c1bbu), Q62(0x58664a2bu, 0x626678c3u),
);

const Q62_EXP1_FIT_1 = array<Q62, 20>(
    Q62(0xfffffe3eu, 0xffffffffu), Q62(0x000008e0u, 0x00000000u), Q62(0xffffdae0u, 0xffffffffu),
    Q62(0x0000c4eau, 0x00000000u), Q62(0xfffbc908u, 0xffffffffu), Q62(0x0017194fu, 0x00000000u),
    Q62(0xff7ec93cu, 0xffffffffu), Q62(0x02e46c87u, 0x00000000u), Q62(0xeefce4b8u, 0xffffffffu),
    Q62(0x670f5b5bu, 0x00000000u), Q62(0x7a3f1008u, 0xfffffffdu), Q62(0x6f2e16e6u, 0x00000010u),
    Q62(0xe71f7c19u, 0xffffff8fu), Q62(0xceeefbcbu, 0x00000327u), Q62(0x1c51652cu, 0xffffe7acu),
    Q62(0xfc66e82bu, 0x0000cc54u), Q62(0x281a0e01u, 0xfff87d1eu), Q62(0x3c96713eu, 0x00530f90u),
    Q62(0x378467acu, 0xfb5df5adu), Q62(0x517de9d7u, 0x6dfbe9f1u),
);

const Q62_EXP1_FIT_2 = array<Q62, 20>(
    Q62(0xfbc4609du, 0xffffffffu), Q62(0x09748347u, 0x00000000u), Q62(0xfe693537u, 0xffffffffu),
    Q62(0x08b13f5eu, 0x00000000u), Q62(0xb722dc13u, 0xffffffffu), Q62(0xbd8661b6u, 0x00000000u),
    Q62(0x27c1aa34u, 0xfffffffeu), Q62(0x708cbe32u, 0x00000005u), Q62(0x3d81a1ccu, 0xffffffefu),
    Q62(0x640758e4u, 0x00000035u), Q62(0xf8bdc535u, 0xffffff4cu), Q62(0xf0ce7c39u, 0x0000027cu),
    Q62(0x00a80db3u, 0xfffff686u), Q62(0xc263199cu, 0x0000271fu), Q62(0xd4cc0ccdu, 0xffff4df4u),
    Q62(0x9a17dc50u, 0x0003927cu), Q62(0x32cfd100u, 0xffea8b03u), Q62(0xacf247dau, 0x009fbd96u),
    Q62(0x1bd9b861u, 0xf992e8cdu), Q62(0x94f3313au, 0x78d93d99u),
);

// E1(x) e^x / u at u = 2 / x.
fn F80_exp1_fit(u: F80) -> F80 {
    let piece = u32(clamp(-1 - u.exponent, 0, 2));
    let within = U64_shl(Q64_saturating_from_F80(u), piece + u32(piece < 2u));
    var terms_0 = Q62_EXP1_FIT_0;
    var terms_1 = Q62_EXP1_FIT_1;
    var terms_2 = Q62_EXP1_FIT_2;
    var sum = Q62();
    for (var at = 0u; at < 20u; at++) { // trips: 20
        sum = Q62_fit_step(sum, within, select(select(terms_0[at], terms_1[at], piece == 1u), terms_2[at], piece == 2u));
    }
    return F80_of_fit(sum, -2);
}

// Ei(x) e^-x / u at u = 2 / x.
fn F32_expi_fit(u: F32) -> F32 {
    let piece = u32(clamp(-1 - F32_exponent(u), 0, 4));
    let t = F32_mul_add(u, F32_power_of_two(i32(piece) + 1 + i32(piece < 4u)), select(-1.0, -3.0, piece < 4u));
    var sum = select(select(select(select(-1.8621537e-07f, -4.9161354e-06f, piece == 1u), 1.6650124e-07f, piece == 2u), 2.2165254e-09f, piece == 3u), 8.9892815e-11f, piece == 4u);
    sum = F32_mul_add(sum, t, select(select(select(select(2.7519423e-05f, 3.3546212e-07f, piece == 1u), -2.0695268e-06f, piece == 2u), -1.5020001e-08f, piece == 3u), 3.8446385e-10f, piece == 4u));
    sum = F32_mul_add(sum, t, select(select(select(select(-1.399314e-04f, 5.7160323e-05f, piece == 1u), 2.29625e-06f, piece == 2u), -5.9259374e-08f, piece == 3u), 1.8364521e-09f, piece == 4u));
    sum = F32_mul_add(sum, t, select(select(select(select(3.8864888e-04f, -1.8370779e-04f, piece == 1u), 2.1140862e-05f, piece == 2u), 3.6569006e-08f, piece == 3u), 1.2580826e-08f, piece == 4u));
    sum = F32_mul_add(sum, t, select(select(select(select(-5.52294e-04f, 1.0129832e-04f, piece == 1u), -4.720488e-05f, piece == 2u), 7.9546885e-07f, piece == 3u), 1.05216095e-07f, piece == 4u));
    sum = F32_mul_add(sum, t, select(select(select(select(-1.3737922e-03f, 1.5878835e-03f, piece == 1u), -2.2264842e-04f, piece == 2u), 4.49768e-06f, piece == 3u), 1.1000444e-06f, piece == 4u));
    sum = F32_mul_add(sum, t, select(select(select(select(1.274953e-02f, -5.508892e-03f, piece == 1u), 2.516453e-04f, piece == 2u), 3.2639906e-05f, piece == 3u), 1.49938405e-05f, piece == 4u));
    sum = F32_mul_add(sum, t, select(select(select(select(-3.878698e-02f, -9.852692e-03f, piece == 1u), 3.5959673e-03f, piece == 2u), 4.13882e-04f, piece == 3u), 2.834163e-04f, piece == 4u));
    sum = F32_mul_add(sum, t, select(select(select(select(-3.6367774e-02f, 6.9445364e-02f, piece == 1u), 2.716885e-02f, piece == 2u), 9.699475e-03f, piece == 3u), 8.33829e-03f, piece == 4u));
    sum = F32_mul_add(sum, t, select(select(select(select(7.3453796e-01f, 6.6346216e-01f, piece == 1u), 5.6015587e-01f, piece == 2u), 5.2602124e-01f, piece == 3u), 5.0806886e-01f, piece == 4u));
    return sum;
}

const Q62_EXPI_FIT_0 = array<Q62, 22>(
    Q62(0xef648a0bu, 0xffffffffu), Q62(0x38ceae04u, 0x00000000u), Q62(0xaf5d6cf2u, 0xffffffffu),
    Q62(0x8b035eacu, 0x00000000u), Q62(0x159ff6b1u, 0xffffffffu), Q62(0x0cab6c55u, 0xfffffffeu),
    Q62(0xe1260132u, 0x00000014u), Q62(0x1b743242u, 0xffffff9fu), Q62(0x99dd11c2u, 0x00000158u),
    Q62(0xc7ad4dccu, 0xfffffc19u), Q62(0xefed2820u, 0x000008a5u), Q62(0xa4ee3e27u, 0xfffff654u),
    Q62(0x5b16c216u, 0xffffdf90u), Q62(0xdbb80752u, 0x00011149u), Q62(0x6e23a453u, 0xfffb8b7du),
    Q62(0x6bb3ee86u, 0x000c9171u), Q62(0x4eaba9d7u, 0xffedd7e6u), Q62(0xe84ce325u, 0xffd30c1du),
    Q62(0xfb853c16u, 0x01a1c992u), Q62(0x300802b1u, 0xfb09051cu), Q62(0x145e0627u, 0xfb584cddu),
    Q62(0x8b0fa53eu, 0x5e055727u),
);

const Q62_EXPI_FIT_1 = array<Q62, 22>(
    Q62(0xf97e3c35u, 0xffffffffu), Q62(0x164d4ab1u, 0x00000000u), Q62(0xe96e35b4u, 0xffffffffu),
    Q62(0xeada0f53u, 0xffffffffu), Q62(0xf3d6b1b1u, 0x00000000u), Q62(0x259712a3u, 0xfffffffbu),
    Q62(0x7d017744u, 0x00000010u), Q62(0xd53fffcau, 0xffffffdau), Q62(0x27d65ddau, 0x0000001du),
    Q62(0xb6ee2e94u, 0x000000d5u), Q62(0x24c1c16du, 0xfffffac9u), Q62(0xb18dd49bu, 0x000010edu),
    Q62(0xa9a211b0u, 0xffffe40eu), Q62(0x59968316u, 0xffffd602u), Q62(0x454a5e6cu, 0x0001d2a1u),
    Q62(0x73ec1633u, 0xfffa22b9u), Q62(0x6bcc6bf9u, 0x00035746u), Q62(0x4617cb5eu, 0x0033f9d7u),
    Q62(0xc2855d02u, 0xff4b7b17u), Q62(0xc816f341u, 0xfebd276bu), Q62(0x22032a04u, 0x08e395f5u),
    Q62(0xdc785838u, 0x54ec541fu),
);

const Q62_EXPI_FIT_2 = array<Q62, 22>(
    Q62(0x00a5f708u, 0x00000000u), Q62(0xff14225du, 0xffffffffu), Q62(0xfac0b487u, 0xffffffffu),
    Q62(0x14c2cc38u, 0x00000000u), Q62(0xddddbb1eu, 0xffffffffu), Q62(0xe807f819u, 0xffffffffu),
    Q62(0xa26e06c9u, 0x00000001u), Q62(0x1ba3fc06u, 0xfffffffau), Q62(0x68798436u, 0x00000007u),
    Q62(0x4e2d8bbau, 0x0000001du), Q62(0xc07dfa61u, 0xffffff4eu), Q62(0x68373a28u, 0x00000134u),
    Q62(0xb1eb8805u, 0x0000031eu), Q62(0x5acda0fbu, 0xffffeb49u), Q62(0xfefdd88eu, 0x0000119au),
    Q62(0x5a9c570eu, 0x0000b45bu), Q62(0xf62aeb69u, 0xfffe74b9u), Q62(0x62bd3800u, 0xfff8b333u),
    Q62(0x2a0b5af7u, 0x00083ed4u), Q62(0xf947f43au, 0x0075d54bu), Q62(0x8f4a3210u, 0x037a44d5u),
    Q62(0x589b70a1u, 0x47b32fd8u),
);

const Q62_EXPI_FIT_3 = array<Q62, 22>(
    Q62(0xffffe7ffu, 0xffffffffu), Q62(0x0002d325u, 0x00000000u), Q62(0xfff9c285u, 0xffffffffu),
    Q62(0xffe8a87au, 0xffffffffu), Q62(0x00735b75u, 0x00000000u), Q62(0xffe995b7u, 0xffffffffu),
    Q62(0xfbebd5a8u, 0xffffffffu), Q62(0x088cdef5u, 0x00000000u), Q62(0x193ce00eu, 0x00000000u),
    Q62(0x8c45c541u, 0xffffffffu), Q62(0x740cc428u, 0xffffffffu), Q62(0xafc459e0u, 0x00000004u),
    Q62(0xe17757fau, 0x00000005u), Q62(0xb546ae64u, 0xffffffd5u), Q62(0xbbbbd2c0u, 0xffffff7fu),
    Q62(0xd992f152u, 0x00000056u), Q62(0xacafde77u, 0x000006acu), Q62(0xcda93671u, 0x000025b7u),
    Q62(0x97a2b7a4u, 0x000111cdu), Q62(0x2ed861d0u, 0x000d8fe5u), Q62(0x7ca0acdfu, 0x013dd517u),
    Q62(0x7b4e4379u, 0x4354a9eeu),
);

const Q62_EXPI_FIT_4 = array<Q62, 22>(
    Q62(0x00000002u, 0x00000000u), Q62(0x00000004u, 0x00000000u), Q62(0xffffffe8u, 0xffffffffu),
    Q62(0xffffffb0u, 0xffffffffu), Q62(0x000000afu, 0x00000000u), Q62(0x00000422u, 0x00000000u),
    Q62(0x000000e2u, 0x00000000u), Q62(0xffffda15u, 0xffffffffu), Q62(0xffff887au, 0xffffffffu),
    Q62(0xffffbfa9u, 0xffffffffu), Q62(0x0003712cu, 0x00000000u), Q62(0x0014edd5u, 0x00000000u),
    Q62(0x0065f64eu, 0x00000000u), Q62(0x025313e8u, 0x00000000u), Q62(0x125741c7u, 0x00000000u),
    Q62(0xc18f8851u, 0x00000000u), Q62(0x76923354u, 0x0000000au), Q62(0xa2654234u, 0x000000beu),
    Q62(0xce900640u, 0x00001257u), Q62(0x2aa719c1u, 0x0002854cu), Q62(0x0548daa3u, 0x008d73aeu),
    Q62(0x751dd24du, 0x41936689u),
);

const Q62_EXPI_FIT_5 = array<Q62, 22>(
    Q62(0x00000000u, 0x00000000u), Q62(0x00000000u, 0x00000000u), Q62(0x00000000u, 0x00000000u),
    Q62(0x00000000u, 0x00000000u), Q62(0x00000000u, 0x00000000u), Q62(0x00000000u, 0x00000000u),
    Q62(0x00000002u, 0x00000000u), Q62(0x0000000au, 0x00000000u), Q62(0x00000043u, 0x00000000u),
    Q62(0x000001fcu, 0x00000000u), Q62(0x000010bfu, 0x00000000u), Q62(0x00009dadu, 0x00000000u),
    Q62(0x000684b3u, 0x00000000u), Q62(0x004e4298u, 0x00000000u), Q62(0x043686b4u, 0x00000000u),
    Q62(0x43a90dceu, 0x00000000u), Q62(0x0be8961au, 0x00000005u), Q62(0xc577a7d9u, 0x00000075u),
    Q62(0x63c505e5u, 0x00000da9u), Q62(0x5b6b0deau, 0x00022668u), Q62(0xe0904ed3u, 0x00842593u),
    Q62(0xefa06160u, 0x40820c63u),
);

// Ei(x) e^-x / u at u = 2 / x.
fn F80_expi_fit(u: F80) -> F80 {
    let piece = u32(clamp(-1 - u.exponent, 0, 5));
    let within = U64_shl(Q64_saturating_from_F80(u), piece + u32(piece < 5u));
    var terms_0 = Q62_EXPI_FIT_0;
    var terms_1 = Q62_EXPI_FIT_1;
    var terms_2 = Q62_EXPI_FIT_2;
    var terms_3 = Q62_EXPI_FIT_3;
    var terms_4 = Q62_EXPI_FIT_4;
    var terms_5 = Q62_EXPI_FIT_5;
    var sum = Q62();
    for (var at = 0u; at < 22u; at++) { // trips: 22
        sum = Q62_fit_step(sum, within, select(select(select(select(select(terms_0[at], terms_1[at], piece == 1u), terms_2[at], piece == 2u), terms_3[at], piece == 3u), terms_4[at], piece == 4u), terms_5[at], piece == 5u));
    }
    return F80_of_fit(sum, -1);
}
