# shellcheck shell=bash
# Sourced from the top folder, it defines the checks that the scripts share. They keep to Bash 3.2, for macOS.

fail() {
    echo "error: $1" >&2
    exit 1
}

# Runs a command, and shows its output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) || fail "$* has failed:"$'\n'"$output"
}

# Fails unless the command in the other arguments succeeds, and prints the text in the first.
prints() {
    local output
    output=$("${@:2}") || fail "${*:2} has failed"
    diff --strip-trailing-cr <(echo "$1") <(echo "$output") || fail "${*:2} has printed something else"
}

# Prints the examples in one language that are in a page of the manual, in order.
examples() {
    awk -v fence="\`\`\`$1" '$0 == "```" { inside = 0 } inside; $0 == fence { inside = 1 }' "docs/$2.md"
}
