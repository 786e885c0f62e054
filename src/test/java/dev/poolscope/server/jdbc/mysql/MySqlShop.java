package dev.poolscope.server.jdbc.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.zaxxer.hikari.HikariDataSource;
import dev.poolscope.app.Workbench;
import dev.poolscope.change.Change;
import dev.poolscope.change.Outcome;
import dev.poolscope.load.LoadRun;
import dev.poolscope.load.Loads;
import dev.poolscope.load.Tally;
import dev.poolscope.load.Workload;
import dev.poolscope.pool.BorrowSample;
import dev.poolscope.pool.ConnectionView;
import dev.poolscope.pool.PoolId;
import dev.poolscope.server.DriverError;
import dev.poolscope.server.ErrorCause;
import dev.poolscope.server.Host;
import dev.poolscope.server.JdbcUrl;
import dev.poolscope.server.Login;
import dev.poolscope.server.ServerSession;
import dev.poolscope.server.ServerSession.State;
import dev.poolscope.server.ServerState;
import dev.poolscope.server.SessionClaim;
import dev.poolscope.server.SessionKey;
import dev.poolscope.server.Vendor;
import dev.poolscope.server.jdbc.Connector;
import dev.poolscope.server.jdbc.Dialect;
import dev.poolscope.server.jdbc.LoadRules;
import dev.poolscope.server.jdbc.ServerLink;
import dev.poolscope.server.jdbc.Sql;
import dev.poolscope.source.BorrowSampling;
import dev.poolscope.testing.ChildJvm;
import dev.poolscope.testing.CliRun;
import dev.poolscope.testing.LoopbackProxy;
import dev.poolscope.testing.Prerequisites;
import dev.poolscope.testing.Soon;
import dev.poolscope.testing.TestMySql;
import dev.poolscope.testing.TestMySql.Kind;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.TestShop;
import dev.poolscope.testing.Workbenches;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Fault;
import dev.poolscope.util.Secret;
import dev.poolscope.util.SqlForm;
import dev.poolscope.util.TargetException;
import dev.poolscope.workspace.SourceSpec;
import dev.poolscope.workspace.Workspace;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.mariadb.jdbc.Configuration;

/** An application on whichever driver its class path has. It locks the table's row and stays in the transaction, twice. */
public final class MySqlShop {
    static final String UPDATE = "update t set note = ? where `n` = 1 and \"a\" <> ''";

    private MySqlShop() {}

    public static void main(String[] arguments) throws Exception {
        var pool = new HikariDataSource();
        pool.setPoolName("shop");
        pool.setJdbcUrl(System.getenv("SHOP_URL"));
        pool.setMaximumPoolSize(3);
        pool.getConnection().close();
        System.out.println(ChildJvm.ANSWER + "ready");
        for (int command = System.in.read(); command >= 0; command = System.in.read()) {
            if (command == '\n') {
                Thread.ofPlatform().daemon().start(() -> lockRow(pool));
                System.out.println(ChildJvm.ANSWER + "started");
            }
        }
    }

    private static void lockRow(HikariDataSource pool) {
        try (Connection connection = pool.getConnection();
                PreparedStatement update = connection.prepareStatement(UPDATE)) {
            connection.setAutoCommit(false);
            update.setString(1, "it's hunter2");
            update.execute();
            Thread.sleep(Duration.ofMinutes(10));
        } catch (SQLException | InterruptedException ended) {
            System.out.println(ended);
        }
    }
}
