package dev.baton.e2e.soak;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Supplier;

/**
 * The endless rounds that a seed stands for. They are dealt from shuffled decks, not drawn one by
 * one, so that a short soak too has every victim, both modes, a recovery and a rollback.
 */
final class Plan {
  private enum Card {
    QUIET,
    KILL,
    /** A kill that is certain to need a recovery. */
    LOSS,
    NODE,
    BAD
  }

  private final Random random;
  private final Supplier<Card> cards;
  private final Supplier<String> modes;
  private final Supplier<Victim> victims;
  private final Supplier<Kill.Means> means;
  private final Supplier<Mistake> mistakes;
  private final Supplier<NodeFault> nodeFaults;
  private int rounds;

  Plan(long seed, int upgrades) {
    random = new Random(seed);
    List<Card> hand = new ArrayList<>(List.of(Card.BAD, Card.BAD, Card.BAD, Card.LOSS));
    for (int i = 1; i < Math.min(upgrades, 10); i++) {
      hand.add(i % 2 == 0 ? Card.NODE : i == 9 ? Card.QUIET : Card.KILL);
    }
    List<Victim> targets = new ArrayList<>(List.of(Victim.values()));
    targets.add(Victim.OPERATOR);
    cards = deck(hand);
    modes = deck(List.of("savepoint", "last-state"));
    victims = deck(targets);
    means = deck(List.of(Kill.Means.values()));
    mistakes = deck(List.of(Mistake.values()));
    nodeFaults = deck(List.of(NodeFault.values()));
  }

  Round next() {
    Card card = cards.get();
    Optional<Kill> kill =
        switch (card) {
          case QUIET, NODE -> Optional.empty();
          case KILL -> Optional.of(kill(victims.get()));
          case LOSS ->
              Optional.of(new Kill(Victim.NEW_JOBMANAGER, means.get(), Step.DONE, Duration.ZERO));
          // Baton never rolls back to a version that was unhealthy, so leave the old one alone.
          case BAD -> Optional.of(kill(victims.get())).filter(it -> !it.victim().isOld());
        };
    return new Round(
        ++rounds,
        card == Card.BAD ? Optional.of(mistakes.get()) : Optional.empty(),
        modes.get(),
        kill,
        card == Card.NODE ? Optional.of(nodeFaults.get()) : Optional.empty());
  }

  private Kill kill(Victim victim) {
    List<Step> steps = List.copyOf(EnumSet.range(Step.PREPARING, victim.lastStep));
    Step step = steps.get(random.nextInt(steps.size()));
    return new Kill(
        victim, means.get(), step, Duration.ofMillis(random.nextLong(step.spread.toMillis() + 1)));
  }

  private <T> Supplier<T> deck(List<T> all) {
    Deque<T> left = new ArrayDeque<>();
    return () -> {
      if (left.isEmpty()) {
        List<T> shuffled = new ArrayList<>(all);
        Collections.shuffle(shuffled, random);
        left.addAll(shuffled);
      }
      return left.pop();
    };
  }
}
