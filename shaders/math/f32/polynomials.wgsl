// Written by scripts/f32_polynomials.py. An error is that of the fit in its use, in units of 2^-24.

// exp(x) = 1 + x + x^2 P(x), for P's argument from -0.347 to 0.347. Error 0.054.
fn F32_exp_polynomial(x: F32) -> F32 {
    var sum: F32 = 0.0013941223;
#for K in 0.008368835, 0.041666396, 0.1666652, 0.5
    sum = F32_mul(sum, x) + $K;
#end
    return F32_barrier(sum);
}

// 2^x = 1 + x P(x), for P's argument from -0.5 to 0.5. Error 1.6.
fn F32_exp2_polynomial(x: F32) -> F32 {
    var sum: F32 = 0.0013269407;
#for K in 0.009671294, 0.055507112, 0.24022247, 0.693147
    sum = F32_mul(sum, x) + $K;
#end
    return F32_barrier(sum);
}

// log(1 + x) = x + x^2 P(x), for P's argument from -0.293 to 0.415. Error 0.074.
fn F32_log_polynomial(x: F32) -> F32 {
    var sum: F32 = -0.07759584;
#for K in 0.12966827, -0.13219343, 0.14171508, -0.16610508, 0.2000244, -0.25001553, 0.33333322, -0.49999988
    sum = F32_mul(sum, x) + $K;
#end
    return F32_barrier(sum);
}

// atanh(t) = t + t^3 / 3 + t^5 P(t^2), for P's argument from 0 to 0.0296. Error 0.00015.
fn F32_atanh_polynomial(x: F32) -> F32 {
    var sum: F32 = 0.117137894;
#for K in 0.14273386, 0.20000078
    sum = F32_mul(sum, x) + $K;
#end
    return F32_barrier(sum);
}

// sin(t) = t + t^3 P(t^2), for P's argument from 0 to 0.618. Error 0.067.
fn F32_sin_polynomial(x: F32) -> F32 {
    var sum: F32 = -0.00019518085;
#for K in 0.008332188, -0.16666655
    sum = F32_mul(sum, x) + $K;
#end
    return F32_barrier(sum);
}

// cos(t) = 1 + t^2 P(t^2), for P's argument from 0 to 0.618. Error 0.0018.
fn F32_cos_polynomial(x: F32) -> F32 {
    var sum: F32 = 2.4430661e-05;
#for K in -0.0013887301, 0.041666646, -0.5
    sum = F32_mul(sum, x) + $K;
#end
    return F32_barrier(sum);
}

// tan(t) = t + t^3 P(t^2), for P's argument from 0 to 0.618. Error 0.022.
fn F32_tan_polynomial(x: F32) -> F32 {
    var sum: F32 = 0.0043769134;
#for K in 9.041448e-05, 0.010832962, 0.021284388, 0.05405919, 0.13332674, 0.3333335
    sum = F32_mul(sum, x) + $K;
#end
    return F32_barrier(sum);
}

// asin(t) = t + t^3 P(t^2), for P's argument from 0 to 0.25. Error 0.081.
fn F32_asin_polynomial(x: F32) -> F32 {
    var sum: F32 = 0.042158306;
#for K in 0.024184778, 0.04546915, 0.074953094, 0.16666752
    sum = F32_mul(sum, x) + $K;
#end
    return F32_barrier(sum);
}

// atan(t) = t + t^3 P(t^2), for P's argument from 0 to 1. Error 0.045.
fn F32_atan_polynomial(x: F32) -> F32 {
    var sum: F32 = -0.0017821442;
#for K in 0.010866271, -0.031093534, 0.05787887, -0.08399208, 0.10950861, -0.14264014, 0.1999853, -0.333333
    sum = F32_mul(sum, x) + $K;
#end
    return F32_barrier(sum);
}

// sinh(t) = t + t^3 P(t^2), for P's argument from 0 to 1. Error 0.0051.
fn F32_sinh_polynomial(x: F32) -> F32 {
    var sum: F32 = 2.7822132e-06;
#for K in 0.00019842896, 0.0083333105, 0.16666667
    sum = F32_mul(sum, x) + $K;
#end
    return F32_barrier(sum);
}

// tanh(t) = t + t^3 P(t^2), for P's argument from 0 to 0.391. Error 0.076.
fn F32_tanh_polynomial(x: F32) -> F32 {
    var sum: F32 = -0.005692296;
#for K in 0.020628167, -0.053736515, 0.13331406, -0.3333328
    sum = F32_mul(sum, x) + $K;
#end
    return F32_barrier(sum);
}

// erf(t) = t + t P(t^2), for P's argument from 0 to 1. Error 0.021.
fn F32_erf_polynomial(x: F32) -> F32 {
    var sum: F32 = 7.920368e-05;
#for K in -0.00080307614, 0.005190734, -0.026855126, 0.11283618, -0.3761263, 0.12837917
    sum = F32_mul(sum, x) + $K;
#end
    return F32_barrier(sum);
}

// erfc(x / sqrt(2)) / 2 = 2^(x P(x) - 1), for P's argument from 0 to 6. Error 0.37.
fn F32_normal_tail_polynomial(x: F32) -> F32 {
    var sum: F32 = -2.3391415e-06;
#for K in 3.3792192e-05, -0.00016157536, -0.00019095713, 0.0071257856, -0.052532777, -0.4591986, -1.151106
    sum = F32_mul(sum, x) + $K;
#end
    return F32_barrier(sum);
}
