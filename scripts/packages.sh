# shellcheck shell=bash
# What the checks of the packages share. They source this from the repository's root, after setup.sh.

# Packs the crates that are for crates.io into the folder $1/package. Their users build them, so cargo need not.
package_crates() {
    cargo package --quiet --locked --allow-dirty --no-verify --package wgtensor --package wgtensor-array --target-dir "$1"
}

# Prints the first example in the language $1 of the page $2, and fails if there is none.
first_example() {
    awk -v fence="\`\`\`$1" '/^```/ && inside { exit } inside { print } $0 == fence { inside = 1 } END { exit !inside }' "$2"
}

# Runs the first example of the page $2 in a new project at $1, whose manifest ends with the lines from $4 on.
# $3 is cargo's target folder.
run_rust_example() {
    local project=$1 page=$2 target=$3
    cargo new --quiet --vcs none "$project"
    printf '%s\n' "${@:4}" >>"$project/Cargo.toml"
    cp Cargo.lock "$project/"
    first_example rust "$page" >"$project/src/main.rs"
    (cd "$project" && CARGO_PROFILE_DEV_DEBUG=false with_adapter cargo run --quiet --target-dir "$target")
}

# Writes the README's example in the language $1 to the file $2, and gives that to the command from $3 on.
# It has to print what its comments say.
run_script_example() {
    local file=$2 printed
    first_example "$1" README.md >"$file"
    printed=$(with_adapter "${@:3}" "$file")
    echo "$printed"
    sed -nE 's,^(print|console\.log)\(.* (#|//) ,,p' "$file" | diff --strip-trailing-cr - <(echo "$printed")
}
