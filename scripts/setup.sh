# shellcheck shell=bash
# Set-up that the other scripts share. They source this from the repository's root.

# Prints the comment at the top of the running script and exits, with success only if the argument is --help.
usage() {
    sed -n '1d; /^#/!q; s/^# \{0,1\}//p' "scripts/${0##*/}"
    [[ ${1:-} == --help ]] && exit || exit 2
}

# Installs whichever of the given Debian packages are missing, and says so first.
install_packages() {
    local package missing=() as_root=()
    if ! command -v apt-get >/dev/null; then
        echo "This needs what Debian packages as: $*. Install your system's equivalent and run it again." >&2
        return 1
    fi
    for package; do
        [[ $(dpkg-query -W -f '${Status}' "$package" 2>/dev/null) == *"ok installed" ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing with apt-get: ${missing[*]}" >&2
    [[ $EUID == 0 ]] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Installs the packages from $2 on from conda-forge into the folder $1, unless that has been done.
install_from_conda_forge() {
    local prefix=$1 conda
    [[ ! -e $prefix/installed ]] || return 0
    if ! conda=$(type -P micromamba || type -P mamba || type -P conda); then
        echo "This needs micromamba, mamba or conda on the PATH. Install one of them and run it again." >&2
        return 1
    fi
    echo "Installing from conda-forge into $prefix: ${*:2}" >&2
    "$conda" create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "${@:2}" >/dev/null
    touch "$prefix/installed"
}

require_cargo() {
    command -v cargo >/dev/null && return
    echo "This needs Rust, and cargo is not on the PATH. Install it from https://rustup.rs and run this again." >&2
    return 1
}

wasm=wasm32-unknown-unknown

require_wasm_target() {
    require_cargo
    [[ -d $(rustc --print target-libdir --target $wasm) ]] || rustup target add $wasm
}

swiftshader=${SWIFTSHADER_ICD:-/usr/lib/chromium/vk_swiftshader_icd.json}

require_swiftshader() {
    [[ -f $swiftshader ]] || install_packages chromium
}

make_python_environment() {
    python3 -m venv "$1" || { install_packages python3-venv && python3 -m venv "$1"; }
}

python_tools=${XDG_CACHE_HOME:-$HOME/.cache}/wgtensor-python/bin

# Makes an environment with the linters, maturin and pytest, and with what the Python package, its tests and its examples need.
# One that was made for another list gets what it lacks.
require_python_tools() {
    local home=${python_tools%/bin}
    local packages=(ruff mypy maturin numpy ml_dtypes pytest pytest-timeout scipy 'dask[array]' distributed xarray pandas matplotlib)
    [[ -f $home/packages && $(<"$home/packages") == "${packages[*]}" ]] && return
    [[ -x $python_tools/pip ]] || make_python_environment "$home"
    "$python_tools/pip" install --quiet "${packages[@]}" && echo "${packages[*]}" >"$home/packages"
}

# Every test command names the same packages and features, since any other choice would build wgpu again.
# shellcheck disable=SC2034 # The scripts that source this use it.
everything=(--locked --all-features --package=wgtensor{,-array,-conformance,-embed,-generate,-models,-python})
# The Python module is loaded by an interpreter, so it links to none.
export PYO3_BUILD_EXTENSION_MODULE=1

# Runs a command that opens a device. If it finds no adapter, installs Mesa's software driver and runs it again.
with_adapter() {
    local log status=0
    log=$(mktemp)
    { "$@" 2>&1 1>&3 | tee "$log" >&2; } 3>&1 || status=$?
    if ((status)) && grep -q 'no GPU adapter was found' "$log"; then
        echo "There is no GPU adapter here, so Mesa's software driver will stand in for one." >&2
        status=0
        install_packages mesa-vulkan-drivers libvulkan1 && "$@" || status=$?
    fi
    rm -f "$log"
    return "$status"
}

# Mesa complains on every start where there is no desktop session.
export XDG_RUNTIME_DIR=${XDG_RUNTIME_DIR:-${TMPDIR:-/tmp}}
