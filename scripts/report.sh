# shellcheck shell=bash
# Times the steps of test.sh, runs Go's tests, and reports both when the script exits. It needs lib.sh.

work=$(mktemp -d)
step_name=setup step_start=0 step_times=''

# step NAME ends the step before it.
step() {
	printf -v step_times '%s%6d s  %s\n' "$step_times" $((SECONDS - step_start)) "$step_name"
	step_name=$1 step_start=$SECONDS
	[[ -z $1 ]] || say "$1"
}

# go_test ARG... prints what go test does, and keeps its events for the report.
go_test() {
	local events
	events=$(mktemp "$work/events.XXXXXX")
	go test -json -timeout 30m "$@" | tee "$events" |
		jq --unbuffered -j 'select(.Test == null) | .Output // empty | select(test("^(PASS\n|[?] )") | not)' && return
	# A test that crashed or timed out has no verdict, so this prints each that neither passed nor skipped.
	jq -js 'map(select(.Test)) | group_by(.Package, .Test)[] | select(all(.Action != "pass" and .Action != "skip")) |
		.[].Output // empty' "$events"
	return 1
}

# A test counts as skipped only if no run of it passed or failed. Its reason is the last line that it logged.
skipped_tests() {
	jq -rs 'map(select(.Test)) | group_by(.Package, .Test) |
		map(select(any(.Action == "skip") and all(.Action != "pass" and .Action != "fail")) | {
			name: "\(.[0].Package | split("/")[3:] | join("/")) \(.[0].Test)",
			reason: ([.[].Output // empty | capture("^ +\\S+[.]go:\\d+: (?<text>.+)").text] | last // "no reason given")
		}) |
		"skipped tests: \(length)", (group_by(.reason)[] | "  \(.[0].reason):", "    \(.[].name)")' "$@"
}

report() {
	local status=$? events=("$work"/events.*)
	set +e
	((status == 0)) || step_name+=" (FAILED)"
	step ""
	[[ ! -e ${events[0]} ]] || skipped_tests "${events[@]}"
	printf '%s%6d s  in all\n' "$step_times" "$SECONDS"
	rm -rf "$work"
	((status != 0)) || say "all checks passed"
}
trap report EXIT
