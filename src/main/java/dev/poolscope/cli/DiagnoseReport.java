package dev.poolscope.cli;

import dev.poolscope.findings.Diagnosis;
import dev.poolscope.findings.Diagnosis.NotChecked;
import dev.poolscope.findings.Finding;
import dev.poolscope.findings.FindingJson;
import dev.poolscope.findings.FindingKind;
import dev.poolscope.util.SqlForm;
import dev.poolscope.util.Verdict;
import dev.poolscope.util.Words;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A diagnosis as text or JSON. */
final class DiagnoseReport {
    private static final int MAX_NAMED = 3;

    private final Terminal terminal;
    private final List<Finding> findings;
    private final List<NotChecked> notChecked;
    private final long muted;
    private final Verdict verdict;
    private final RemedyCommand commands;

    DiagnoseReport(
            Terminal terminal,
            Diagnosis diagnosis,
            Predicate<String> subjects,
            boolean withSql,
            RemedyCommand commands) {
        this.commands = commands;
        this.terminal = terminal;
        verdict = diagnosis.verdict(subjects);
        findings = diagnosis.findings().stream()
                .filter(finding -> finding.concerns(subjects))
                .map(finding -> finding.withSql(SqlForm.of(withSql)))
                .toList();
        notChecked = diagnosis.notChecked().stream()
                .map(gap -> new NotChecked(
                        gap.kind(),
                        gap.reason(),
                        gap.subjects().stream().filter(subjects).toList()))
                .filter(gap -> !gap.subjects().isEmpty())
                .toList();
        muted = diagnosis.muted().stream()
                .filter(finding -> finding.concerns(subjects))
                .count();
    }

    Verdict verdict() {
        return verdict;
    }

    void printJson(JsonOutput json) {
        json.print(JsonOutput.object()
                .put("verdict", verdict.answer())
                .put("gaps", verdict.gaps())
                .put("findings", findings.stream().map(this::toJson).toList())
                .put(
                        "notChecked",
                        notChecked.stream()
                                .map(gap -> new JsonGap(gap.kind().key(), gap.reason(), gap.subjects()))
                                .toList())
                .put("muted", muted));
    }

    private Map<String, @Nullable Object> toJson(Finding finding) {
        Map<String, @Nullable Object> fields = FindingJson.of(finding);
        fields.put("command", commands.of(finding).orElse(null));
        return fields;
    }

    record JsonGap(String kind, String reason, List<String> subjects) {}

    void printText() {
        for (Finding finding : findings) {
            finding.lines().forEach(terminal::print);
            commands.of(finding).ifPresent(command -> {
                terminal.print("  " + RemedyCommand.heading(finding.remedy())
                        + (command.contains("****") ? ", with the password for ****:" : ":"));
                terminal.print("    " + command);
            });
            terminal.print("");
        }
        String answer = switch (verdict.answer()) {
            case PROBLEM -> Words.count(findings.size(), "finding");
            case COULD_NOT_TELL -> "Could not tell";
            case FINE -> "No finding";
        };
        terminal.print(answer + (muted > 0 ? ", and " + muted + " muted." : "."));
        if (verdict.answer() == Verdict.Answer.COULD_NOT_TELL && verdict.gaps().isEmpty()) {
            terminal.print("  There is no pool or server to check.");
        }
        List<NotChecked.Group> gaps = NotChecked.Group.of(verdict);
        if (verdict.answer() == Verdict.Answer.COULD_NOT_TELL) {
            // Only here are the gaps the reason for the answer.
            gaps.forEach(this::printGap);
            gaps = List.of();
        }
        List<NotChecked.Group> rules = NotChecked.byReason(notChecked);
        if (!rules.isEmpty() || !gaps.isEmpty()) {
            terminal.print("");
            terminal.print("Not checked:");
        }
        gaps.stream()
                .filter(gap -> rules.stream()
                        .noneMatch(rule -> rule.reason().equals(gap.reason())
                                && rule.subjects().containsAll(gap.subjects())))
                .forEach(this::printGap);
        for (NotChecked.Group group : rules) {
            terminal.print("  " + group.kinds().stream().map(FindingKind::key).collect(Collectors.joining(", "))
                    + " for " + group.named(MAX_NAMED));
            terminal.print("    " + group.reason());
        }
    }

    private void printGap(NotChecked.Group gap) {
        terminal.print("  " + gap.named(MAX_NAMED) + ": " + gap.reason());
    }
}
