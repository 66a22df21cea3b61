//! The spellings of a `.npy` header. Unless a test says otherwise, NumPy 2.4 reads those that load in the same way.

use wgtensor::{DType, ErrorKind, Result, Tensor, npy};

use super::{assert_counts, assert_refused, counted};
use crate::support::common::gpu;

fn load(text: &str, data: &[u8]) -> Result<Tensor> {
    let header = [b"\x93NUMPY\x01\x00", &(text.len() as u16).to_le_bytes()[..], text.as_bytes()].concat();
    npy::from_bytes(gpu(), &[&header, data].concat())
}

fn header(descr: &str, shape: &str) -> String {
    format!("{{'descr': {descr}, 'fortran_order': False, 'shape': {shape}}}\n")
}

fn counting(dtype: DType) -> Vec<u8> {
    (0..20).flat_map(|n| counted(n, dtype)).collect()
}

#[test]
fn a_dtype_loads_by_size_code_or_name_in_any_byte_order() {
    let spellings = [
        (DType::Bool, "b1 ?", "bool bool_"),
        (DType::I8, "i1 b", "int8 byte"),
        (DType::I16, "i2 h", "int16 short"),
        (DType::I32, "i4 i", "int32 intc"),
        (DType::I64, "i8 q l n p", "int64 longlong long intp int int_"),
        (DType::U8, "u1 B", "uint8 ubyte"),
        (DType::U16, "u2 H", "uint16 ushort"),
        (DType::U32, "u4 I", "uint32 uintc"),
        (DType::U64, "u8 Q L N P", "uint64 ulonglong ulong uintp uint"),
        (DType::F16, "f2 e", "float16 half"),
        (DType::F32, "f4 f f04 f+4 1f4 ()f4 (1,1)f", "float32 single"),
        (DType::F64, "f8 d", "float64 double float"),
        (DType::C64, "c8 F", "complex64 csingle"),
        (DType::C128, "c16 D", "complex128 cdouble complex"),
    ];
    for (dtype, codes, names) in spellings {
        let ordered = codes.split(' ').flat_map(|code| ["", "<", "=", "|", ">"].map(|order| format!("{order}{code}")));
        for descr in ordered.chain(names.split(' ').map(String::from)) {
            let mut data = counting(dtype);
            if descr.starts_with('>') {
                let parts = if matches!(dtype, DType::C64 | DType::C128) { 2 } else { 1 };
                data.chunks_mut(dtype.size_in_bytes() / parts).for_each(<[u8]>::reverse);
            }
            assert_counts(&load(&header(&format!("'{descr}'"), "(3,)"), &data).unwrap(), dtype, &[3]);
        }
    }
}

#[test]
fn sizes_load_as_python_spells_them() {
    let shapes: [(&str, &[usize]); 9] = [
        ("(3L,)", &[3]),
        ("(2L, 3L)", &[2, 3]),
        ("( 2 L , 0x3L , )", &[2, 3]),
        ("(0o2, 0B11)", &[2, 3]),
        ("(1_0, +2)", &[10, 2]),
        ("(-0, 00)", &[0, 0]),
        ("(((2), 3))", &[2, 3]),
        ("(2, # rows :)\n\t3\\\n)", &[2, 3]),
        ("( )", &[]),
    ];
    for (text, shape) in shapes {
        assert_counts(&load(&header("'<i2'", text), &counting(DType::I16)).unwrap(), DType::I16, shape);
    }
}

#[test]
fn the_dict_loads_as_python_spells_it() {
    let descrs = ["u'<i2'", "R\"<i2\"", "'''<i2'''", "'<' \"i2\"", r"'\x3c\151\u0032'", "('<i2', ())", "('<i2', 1)"];
    let dicts = [
        "{\"shape\":(3,),\"descr\":\"<i2\",\"fortran_order\":False}",
        " {\r\n  u'descr': '<i2',\r\n  u'fortran_order': True,\r\n  u'shape': (3,),\r\n} # by a script\r\n",
        "({'shape': (9, 9), 'descr': '<i2', 'fortran_order': False, 'shape': (3,)})",
    ];
    for text in descrs.map(|descr| header(descr, "(3,)")).iter().map(String::as_str).chain(dicts) {
        assert_counts(&load(text, &counting(DType::I16)).unwrap(), DType::I16, &[3]);
    }
}

#[test]
fn a_sound_file_that_no_tensor_can_hold_is_not_called_damaged() {
    let objects = ["'|O'", "'|O4'", "'|O8'", "'O'", "'object'"].map(|descr| (descr, "an object array"));
    let others = [
        ("'<f16'", "'<f16'"),
        ("'longdouble'", "'longdouble'"),
        ("'|a5'", "'|a5'"),
        ("'<M8'", "'<M8'"),
        ("'<m8[25s]'", "'<m8[25s]'"),
        ("'<f1'", "view those"),
        ("'f4,i4'", "'f4,i4'"),
        ("'11f4'", "'11f4'"),
        ("''", "dtype ''"),
        ("[('a', '<f4')]", "structured"),
        (r"[(('title', u'it\'s ('), '|O', (2L,)), ('é', [('b', '<i4')])]", "structured"),
        ("('<f4', (2,))", "structured"),
    ];
    for (descr, words) in objects.into_iter().chain(others) {
        assert_refused(load(&header(descr, "(1000L,)"), b"\x80\x02"), ErrorKind::DType, words);
    }
    assert_refused(npy::from_bytes(gpu(), b"\x93NUMPY\x04\x00"), ErrorKind::Format, "this is version 4.0");
    assert_refused(npy::from_bytes(gpu(), b"1,2"), ErrorKind::Format, "not a .npy file");
}

#[test]
fn a_header_that_describes_no_array_is_damaged() {
    let shapes = ["3", "(3)", "(3.0,)", "(True,)", "('3',)", "(,)", "(2 3)", "(3,", "None"];
    let shapes = shapes.map(|shape| header("'<f4'", shape));
    let descrs = ["4", "'<f4", r"'\x'"].map(|descr| header(descr, "(3,)"));
    let whole = header("'<f4'", "(3,)");
    let dicts = [whole.replace("False", "0"), whole.replace("descr", "dtype"), whole.repeat(2), String::new()];
    for text in shapes.iter().chain(&descrs).chain(&dicts) {
        assert_refused(load(text, &[0; 64]), ErrorKind::Format, "damaged");
    }
}

/// NumPy refuses these, but they are not ambiguous, and other readers take them.
#[test]
fn a_list_for_a_shape_and_further_keys_are_let_through() {
    let text = header("'<i2'", "[2, 3], 'scale': -0.5, 'unit': None");
    assert_counts(&load(&text, &counting(DType::I16)).unwrap(), DType::I16, &[2, 3]);
}

#[test]
fn a_saved_header_is_padded_to_64_bytes() {
    let saved = npy::to_bytes(Tensor::zeros(gpu(), [2, 0], DType::U8).unwrap()).unwrap();
    let text = format!("{:117}\n", "{'descr': '|u1', 'fortran_order': False, 'shape': (2, 0, ), }");
    assert_eq!(saved, [b"\x93NUMPY\x01\x00\x76\x00", text.as_bytes()].concat());
}
