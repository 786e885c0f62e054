package dev.poolscope.ui.attach;

import dev.poolscope.pool.PoolInfo;
import dev.poolscope.server.Host;
import dev.poolscope.server.JdbcUrl;
import dev.poolscope.source.host.HostTarget;
import dev.poolscope.workspace.SourceSpec;
import java.util.Optional;

/**
 * How to reach, from here, what a pool connects to.
 *
 * @param via empty for no bastion
 */
record PoolAddress(JdbcUrl url, String via) {
    /** A far pool's {@code localhost} is not this machine's: it is reached through its ssh host, or not known. */
    static Optional<PoolAddress> of(PoolInfo pool, SourceSpec source) {
        return JdbcUrl.observed(pool.url()).flatMap(url -> {
            if (pool.origin().host() == null || url.hosts().stream().noneMatch(Host::isLoopback)) {
                return Optional.of(new PoolAddress(url, ""));
            }
            return source.targets().stream()
                    .flatMap(target -> HostTarget.sshOf(target).stream())
                    .findFirst()
                    .map(ssh -> new PoolAddress(url, ssh.toString()));
        });
    }
}
