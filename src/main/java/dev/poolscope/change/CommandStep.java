package dev.poolscope.change;

import dev.poolscope.monitor.PoolRegistry;
import dev.poolscope.pool.PoolId;
import dev.poolscope.source.PoolCommands;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Words;
import java.util.List;
import java.util.function.Function;

/** Runs an action that belongs to one kind of source. */
record CommandStep(PoolId pool, PoolCommands commands, PoolCommands.Command command) implements Step {
    static Step of(PoolRegistry registry, Change.RunCommand change, Function<Step, Outcome> runner) {
        PoolId pool = change.pool();
        if (registry.service(pool).isEmpty()) {
            return of(registry, change);
        }
        ReplicaSteps<CommandStep> replicas = ReplicaSteps.of(
                        registry,
                        registry.members(pool),
                        replica -> of(registry, new Change.RunCommand(replica, change.command())))
                .withUnattached(registry, pool);
        String verb = replicas.steps().values().stream()
                .findFirst()
                .orElseThrow(() -> new BadInputException("No replica of " + pool + " is running."))
                .verb();
        return new EachReplicaStep(
                verb + " on " + pool + " in " + Words.count(replicas.steps().size(), "replica"),
                verb,
                pool,
                replicas,
                done -> "Done in " + Words.count(done, "replica"),
                runner);
    }

    private static CommandStep of(PoolRegistry registry, Change.RunCommand change) {
        PoolCommands commands =
                registry.capability(change.pool(), PoolCommands.class).orThrow();
        return commands.commands().stream()
                .filter(command -> command.id().equals(change.command()))
                .map(command -> new CommandStep(change.pool(), commands, command))
                .findFirst()
                .orElseThrow(() -> new BadInputException(
                        "'" + change.command() + "' does not apply to " + change.pool() + " now."));
    }

    @Override
    public String action() {
        return command.verb() + " on " + pool;
    }

    @Override
    public String verb() {
        return command.verb();
    }

    @Override
    public List<PoolId> pools() {
        return List.of(pool);
    }

    @Override
    public List<String> consequences() {
        return List.of(command.consequence());
    }

    @Override
    public Pending begin() {
        return () -> {
            PoolCommands.Effect effect = commands.run(command.id());
            return new Outcome(
                    action(),
                    effect.verified() ? JournalEntry.Status.DONE : JournalEntry.Status.UNVERIFIED,
                    effect.description());
        };
    }
}
