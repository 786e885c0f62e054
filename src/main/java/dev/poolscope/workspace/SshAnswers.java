package dev.poolscope.workspace;

import dev.poolscope.util.Fault;
import dev.poolscope.util.Secret;
import dev.poolscope.workspace.Prompt.SshQuestion;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What the user has told ssh in this run. It is kept in memory only, so that a broken link comes back unattended. */
public final class SshAnswers {
    /** The questions that ssh itself words. A server's own may ask for a code that is good only once. */
    private static final Pattern REUSABLE = Pattern.compile("Enter passphrase for .*|\\S+@\\S+'s password: ");

    private final Prompt prompt;
    private final Map<String, Secret> byQuestion = new ConcurrentHashMap<>();
    private final Map<String, Fault> refusals = new ConcurrentHashMap<>();

    /** The questions that the user has declined, which another host's login may ask too. */
    private final Set<String> declined = ConcurrentHashMap.newKeySet();

    private final AtomicInteger retries = new AtomicInteger();
    private int asked;

    SshAnswers(Prompt prompt) {
        this.prompt = prompt;
    }

    /**
     * Asks one question at a time, so that those who wait with the same one get its answer.
     *
     * @param refused the answer that ssh has just rejected
     */
    public synchronized Optional<Secret> ask(SshQuestion question, @Nullable Secret refused) {
        String text = question.text();
        Secret known = byQuestion.get(text);
        if (known != null && !known.equals(refused)) {
            return Optional.of(known);
        } else if (declined.contains(text)) {
            return Optional.empty();
        }
        byQuestion.remove(text);
        asked++;
        Optional<Secret> answer = prompt.askSsh(question);
        if (answer.isEmpty()) {
            declined.add(text);
        } else if (question.kind() == SshQuestion.Kind.CONFIRM
                ? text.contains("fingerprint is")
                : REUSABLE.matcher(text).matches()) {
            byQuestion.put(text, answer.get());
        }
        return answer;
    }

    /** How often the user has been asked. It waits for the answer to an open question. */
    public synchronized int asked() {
        return asked;
    }

    /** Forgets an answer that did not get the user in. */
    public void drop(String question) {
        byQuestion.remove(question);
    }

    public void refuse(String destination, Fault fault) {
        refusals.put(destination, fault);
    }

    /** Why the last login there failed, if trying again could lock an account or would ask the user again. */
    public Optional<Fault> refusal(String destination) {
        return Optional.ofNullable(refusals.get(destination));
    }

    /** The user wants another try: refused logins are tried, and declined questions asked, once more. */
    public void forget() {
        refusals.clear();
        declined.clear();
        retries.incrementAndGet();
    }

    /** How often the user has wanted another try. */
    public int retries() {
        return retries.get();
    }
}
