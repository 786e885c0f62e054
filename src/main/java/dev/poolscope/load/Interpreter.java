package dev.poolscope.load;

import dev.poolscope.load.script.Script;
import dev.poolscope.load.script.Step;
import dev.poolscope.load.script.Value;
import dev.poolscope.load.script.Variables;
import dev.poolscope.util.BadInputException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Runs passes through scripts for one caller. */
final class Interpreter {
    private final Job job;
    private final Activity activity;
    private final Variables variables;
    private int line;
    private boolean routing;

    /** The latest {@code \route} of the pass; null before the first. */
    private @Nullable Binding binding;

    private record Binding(@Nullable String key, Route route) {}

    Interpreter(Job job, Activity activity, Variables variables) {
        this.job = job;
        this.activity = activity;
        this.variables = variables;
    }

    /** Null if the pass ran to its end. */
    @Nullable
    Failure pass(Script script, Route route) {
        line = 0;
        binding = null;
        routing = job.usesRouting(script);
        try {
            onOwnConnection(script.steps(), route);
            return null;
        } catch (SQLException | RuntimeException failure) {
            return Failure.of(failure, current(route).vendor(), script.name(), line, variables.drawnTexts());
        }
    }

    private Route current(Route chosen) {
        return binding == null ? chosen : binding.route;
    }

    /** False if a {@code \leak} ended the pass. */
    private boolean onOwnConnection(List<Step> steps, Route route) throws SQLException {
        var session = new Session(current(route), activity);
        boolean finished;
        try {
            if (!job.isLazy() && !routing) {
                session.connection();
            }
            finished = run(steps, session, route);
            if (finished && session.isInTransaction()) {
                throw new BadInputException("the transaction is never ended, so it was rolled back; add END.");
            }
        } catch (SQLException | RuntimeException failure) {
            session.releaseQuietly();
            throw failure;
        }
        if (!session.isLeaked()) {
            session.release();
        }
        return finished;
    }

    private boolean run(List<Step> steps, Session session, Route route) throws SQLException {
        for (int i = 0; i < steps.size(); i++) {
            Step step = steps.get(i);
            line = step.line();
            boolean goesOn = true;
            // A script that routes cannot borrow at its start, since the pool is not known yet.
            if (routing
                    && !job.isLazy()
                    && (step instanceof Step.Begin || step instanceof Step.Sleep || step instanceof Step.Nested)) {
                session.connection();
            }
            switch (step) {
                case Step.Query query -> query(query, session);
                case Step.Route next -> {
                    String key = next.key() == null ? null : next.key().evaluate(variables);
                    binding = new Binding(key, job.routeFor(key));
                    session.switchTo(current(route));
                }
                case Step.Assign assign ->
                    variables.set(assign.name(), assign.value().evaluate(variables));
                case Step.Begin _ -> session.begin();
                case Step.End end -> {
                    session.end(end.commit());
                    session.switchTo(current(route));
                }
                case Step.Sleep sleep ->
                    activity.sleep(sleep.unit()
                            .toNanos((long) sleep.amount().evaluate(variables).asDouble()));
                case Step.Branch branch ->
                    goesOn = run(
                            branch.condition().evaluate(variables).isTrue() ? branch.then() : branch.otherwise(),
                            session,
                            route);
                case Step.Nested nested -> {
                    Binding outer = binding;
                    goesOn = onOwnConnection(nested.body(), route);
                    binding = outer;
                }
                case Step.Draw draw ->
                    draw.rows()
                            .get(variables.random().nextInt(draw.rows().size()))
                            .forEach(variables::set);
                case Step.Each each -> goesOn = each(each, session, route);
                case Step.Unique unique -> session.makeUnique(unique, variables);
                case Step.Leak _ -> {
                    session.leak();
                    job.keepLeaked(session);
                    goesOn = false;
                }
            }
            if (!goesOn) {
                return false;
            }
        }
        return true;
    }

    private boolean each(Step.Each each, Session session, Route route) throws SQLException {
        if (!(variables.find(each.list()) instanceof Value.Rows(List<Map<String, Value>> rows))) {
            throw new BadInputException("the variable :" + each.list() + " holds no rows; \\draw sets it.");
        }
        if (each.batch()) {
            session.startBatch();
        }
        for (Map<String, Value> row : rows) {
            row.forEach(variables::set);
            if (!run(each.body(), session, route)) {
                return false;
            }
        }
        if (each.batch()) {
            session.sendBatch();
        }
        return true;
    }

    private void query(Step.Query query, Session session) throws SQLException {
        Binding bound = binding;
        if (bound == null) {
            session.run(query, variables);
            return;
        }
        // The borrow comes first, so that one without a key counts as a fallback.
        session.connection();
        job.reachable().runUnder(bound.key, () -> {
            session.run(query, variables);
            return true;
        });
    }
}
