"""The scripted goalie: when he catches, tackles, dives, comes out or guards his line."""

from rcss_env.jit import compiled
from rcss_env.referee.clearing import in_penalty_area
from rcss_env.sim import modes
from rcss_env.sim.params import HALF_LENGTH
from rcss_env.sim.world import NOBODY, World
from rcss_env.skills import defending
from rcss_env.team import holder
from rcss_env.team.records import Mind, Tactics, team_of
from rcss_env.team.survey import is_going_out


@compiled
def keep_goal(world: World, mind: Mind, tactics: Tactics, index: int) -> None:
    player, ball = world.players[index], world.ball
    side, power = player.side, tactics.power * world.params.max_dash_power
    theirs, x, y = mind.first[team_of(-side)], ball.x, ball.y
    if world.state.mode == modes.PLAY_ON:
        back_pass = mind.toucher != NOBODY and world.players[mind.toucher].side == side
        if not back_pass and in_penalty_area(world, side, ball.x, ball.y) and defending.try_catch(world, player):
            return
        if mind.cycles[index] == 0:
            holder.use_ball(world, mind, tactics, index)
            return
        their_cycles, cycles = 1000 if theirs == NOBODY else mind.cycles[theirs], mind.cycles[index]
        shot = mind.shot_side == -side
        desperate = their_cycles <= 1 or (shot and cycles > 1)
        if desperate and defending.tackle_upfield(world, player, 0.3 if shot else 0.85):
            return
        meet_x, meet_y = mind.meet_x[index], mind.meet_y[index]
        if shot and -side * meet_x > HALF_LENGTH and ball.vx != 0.0:  # too late, by the book: dive for its line
            along = ((player.x - ball.x) * ball.vx + (player.y - ball.y) * ball.vy) / (ball.vx**2 + ball.vy**2)
            defending.step_to(world, player, ball.x + along * ball.vx, ball.y + along * ball.vy, power)
            return
        mine = index == mind.first[team_of(side)] and not is_going_out(mind, index)
        if shot or (mine and (cycles < their_cycles or cycles <= 2)):
            defending.win_ball(world, player, cycles, meet_x, meet_y, power)
            return
        if theirs != NOBODY:
            x, y = mind.meet_x[theirs], mind.meet_y[theirs]
    defending.guard_goal(world, player, x, y, power)
