"""A randomised grammar of register-transfer specifications. Each rule is optional, so many are unrealizable."""

import random

from .builder import DesignBuilder, conjoin, disjoin, encode_value
from .formulas import format_tlsf


def add_arbiter(design: DesignBuilder) -> None:
    count, x = design.choose_count(2, 8, 7, 4, 1), design.latency
    requests, grants = design.add_inputs(count), design.add_outputs(count)
    buses = {"r": requests, "g": grants}
    design.guarantee(0.97, design.encode_mutex(grants))
    f = design.sample_eventually(count - (not x))
    responses = [f"G ({{r}} -> {f}{{g}})"] * 4 + [f"G ({{r}} -> {f}({{g}} || !{{r}}))", "G F (!{r} || {g})"]
    responses += [f"G ((G[0:{count}] {{r}}) -> F[0:{count}] {{g}})", f"G (({{r}} && !{{g}}) -> {f}{{g}})"]
    has_priority = design.flip_coin(0.25)
    if has_priority:
        design.guarantee(1, f"G ({requests[0]} -> {x}{grants[0]})", f"G ({requests[0]} -> F[0:1] {grants[0]})")
        design.assume(0.8, f"G F !{requests[0]}", f"G ({requests[0]} -> X !{requests[0]})")
    if has_priority and design.flip_coin(0.5):
        for index in range(1, count):
            relation = design.choose("->", "<->")
            design.guarantee(1, f"G ({encode_value(requests[: index + 1], 1 << index)} {relation} {x}{grants[index]})")
    else:
        design.guarantee(0.95, *responses, r=requests[has_priority:], g=grants[has_priority:])
    unsolicited = [f"G ({x}{{g}} -> {{r}})", "G ((!{r} && !{g}) -> X !{g})", "!{g} W {r}"]
    unsolicited += ["(!{g} W {r}) && G (({g} && !{r}) -> X (!{g} W {r}))", "G ({g} -> X (!{g} W {r}))"]
    design.guarantee(0.6, *unsolicited, unsolicited[0], **buses)
    design.assume(0.55, "G (({r} && !{g}) -> X {r})", "G (({r} && !{g}) -> X {r})", "G ({r} -> ({r} W {g}))", **buses)
    design.guarantee(0.35, "!{g}", **buses)
    design.assume(0.12, "!{r}", **buses)
    match design.choose_count(0, 6, 2, 3, 1, 2):
        case 1:
            design.guarantee(1, "G (({g} && {r}) -> X {g})", "G ({g} -> ({g} W !{r}))", **buses)
            design.assume(0.9, "G ({g} -> F !{r})", "G F !({r} && {g})", "G (({r} && {g}) -> X !{r})", **buses)
            design.guarantee(0.4, "G (({g} && !{r}) -> X !{g})", "G (!{r} -> F !{g})", **buses)
        case 2:
            buses["d"] = design.add_inputs(1) * count if design.flip_coin(0.7) else design.add_inputs(count)
            design.guarantee(1, "G (({g} && !{d}) -> X {g})", "G ({g} -> ({g} W {d}))", **buses)
            design.assume(0.9, "G F {d}", "G ({g} -> F {d})", "G ({g} -> F[0:1] {d})", **buses)
            design.guarantee(0.4, "G (({g} && {d}) -> X !{g})", **buses)
        case 3:
            design.guarantee(1, "G ({g} -> X !{g})", f"G ({{g}} -> X !{disjoin(grants)})", "G F[0:2] !{g}", **buses)
        case 4:
            ready = design.add_control_input()
            design.guarantee(1, f"G (!{ready} -> {x}!{{g}})", f"G (!{ready} -> ({{g}} <-> X {{g}}))", **buses)
            design.assume(0.9, f"G F {ready}", f"G F[0:1] {ready}")
    design.guarantee(0.2, f"G ({disjoin(requests)} -> {x}{disjoin(grants)})")
    design.guarantee(0.1, f"G (!{disjoin(requests)} -> {x}{design.choose(grants[0], '!' + disjoin(grants))})")
    if design.flip_coin(0.2):
        design.guarantee(1, f"G ({design.add_outputs(1)[0]} <-> {design.choose('', '!')}{disjoin(grants)})")


def add_handshake(design: DesignBuilder) -> None:
    """A four-phase slave, which may forward each request to a four-phase master."""
    count, f = design.choose_count(1, 5, 2), design.sample_eventually(2)
    buses = {"r": design.add_inputs(count), "a": design.add_outputs(count)}
    design.assume(0.8, "G (({r} && !{a}) -> X {r})", "G ({r} -> ({r} W {a}))", **buses)
    design.assume(0.5, "G ((!{r} && {a}) -> X !{r})", "G (({r} && {a}) -> X !{r})", "G ({a} -> F !{r})", **buses)
    design.guarantee(0.95, f"G ({{r}} -> {f}{{a}})", **buses)
    design.guarantee(0.7, "G ((!{r} && !{a}) -> X !{a})", "G ({a} -> {r})", "G (!{a} -> (!{a} W {r}))", **buses)
    design.guarantee(0.6, "G (({r} && {a}) -> X {a})", "G ({a} -> X !{a})", "G ((!{r} && X {r}) -> X !{a})", **buses)
    design.guarantee(0.5, f"G (!{{r}} -> {f}!{{a}})", "G (!{r} -> X !{a})", **buses)
    design.guarantee(0.6, "!{a}", **buses)
    if count > 1:
        design.guarantee(0.6, design.encode_mutex(buses["a"]))
    if design.flip_coin(0.6):
        (start,), (done,) = design.add_outputs(1), design.add_inputs(1)
        design.assume(0.9, f"G ({start} -> {design.sample_eventually(1)}{done})", f"G F {done}")
        design.assume(0.4, f"G (!{start} -> F !{done})", f"G ({done} -> {start})", f"G (!{start} -> X !{done})")
        design.guarantee(0.8, f"G (({start} && !{done}) -> X {start})", f"G ({start} -> X (!{start} W {done}))")
        design.guarantee(0.5, f"G (({start} && {done}) -> X !{start})", f"G ((!{start} && {done}) -> X !{start})")
        design.guarantee(0.9, f"G ((!{{a}} && X {{a}}) -> {done})", f"G ({design.latency}{{a}} -> {done})", **buses)
        design.guarantee(0.6, f"G ((!{start} && X {start}) -> {disjoin(buses['r'])})", f"!{start} W {buses['r'][0]}")
        design.guarantee(0.5, f"G ({{r}} -> {f}{start})", **buses)
        design.initialise([start])


def add_buffer(design: DesignBuilder) -> None:
    """Pipeline stages with valid and ready signals."""
    (valid_in, ready_in), (ready_out, valid_out) = design.add_inputs(2), design.add_outputs(2)
    accepted, stalled = f"({valid_in} && {ready_out})", f"({valid_out} && !{ready_in})"
    design.assume(0.5, f"G (({valid_in} && !{ready_out}) -> X {valid_in})")
    design.assume(0.7, f"G F {ready_in}", f"G ({valid_out} -> {design.sample_eventually(2)}{ready_in})")
    design.guarantee(0.9, f"G ({stalled} -> X {valid_out})", f"G ({valid_out} -> ({valid_out} W {ready_in}))")
    design.guarantee(0.9, f"G ({accepted} -> {design.choose('X ', 'X ', design.sample_eventually(2))}{valid_out})")
    design.guarantee(
        0.8, f"G (X {valid_out} -> ({accepted} || {stalled}))", f"G (!{valid_out} -> (!{valid_out} W {accepted}))"
    )
    design.guarantee(0.8, f"G ({stalled} -> !{ready_out})", f"G ({ready_out} <-> !{design.choose(valid_out, stalled)})")
    design.guarantee(
        0.7, f"G ({valid_in} -> {design.sample_eventually(2)}{ready_out})", f"G (!{valid_out} -> {ready_out})"
    )
    design.initialise([valid_out])
    if width := design.choose_count(0, 4, 4, 1):
        buses = {"d": design.add_inputs(width), "q": design.add_outputs(width)}
        design.guarantee(1, f"G ({accepted} -> ({{d}} <-> X {{q}}))", **buses)
        design.guarantee(0.9, f"G ({stalled} -> ({{q}} <-> X {{q}}))", **buses)


def add_registers(design: DesignBuilder) -> None:
    """Flip-flops and combinational outputs with random control logic."""
    inputs, registers = design.add_inputs(design.choose_count(1, 1, 4, 4, 2, 1)), list[str]()
    reset = [(design.add_control_input(), ["false"])] if design.flip_coin(0.25) else []
    for output in design.add_outputs(design.choose_count(1, 3, 5, 4, 2)):
        first, second = (design.sample_condition(inputs * 2 + registers) for _ in range(2))
        match design.choose_count(0, 3, 4, 2, 4, 3, 2, 1):
            case 0:
                design.define_register([output], [*reset, (first, [second])])
            case 1:
                cases = design.random.sample([(first, ["true"]), (second, ["false"])], 2)
                design.define_register([output], reset + cases)
            case 2:
                design.define_register([output], [*reset, (first, [f"!{output}"])])
            case 3:
                value = design.choose(first, f"({first} || ({output} && {second}))", f"({first} && !{output})")
                design.guarantee(1, f"G (X {output} <-> {value})")
            case 4:
                design.guarantee(1, f"G ({design.latency}{output} {design.choose('<->', '<->', '->')} {first})")
            case 5:
                edge = design.choose(
                    f"(!{first} && X {first})", f"!({first} <-> X {first})", f"({first} && X {second})"
                )
                design.guarantee(1, f"G ({edge} <-> X {design.latency}{output})")
            case 6:
                design.guarantee(1, f"G ({first} <-> X[{design.choose_count(2, 3, 1)}] {output})")
        design.initialise([output], design.flip_coin(0.15))
        registers.append(output)


def add_datapath(design: DesignBuilder) -> None:
    """A bus register that loads, shifts or selects."""
    registers = design.add_outputs(design.choose_count(2, 5, 4, 2))
    cases = [(design.add_control_input(), ["false"] * len(registers))] if design.flip_coin(0.3) else []
    for _ in range(design.choose_count(1, 3, 2)):
        if design.flip_coin(0.5):
            values = design.add_inputs(len(registers))
        else:
            feedback = design.choose(registers[-1], f"!{registers[-1]}", f"({registers[-1]} <-> {registers[0]})")
            values = [design.add_inputs(1)[0] if design.flip_coin(0.6) else feedback, *registers[:-1]]
        cases.append((design.add_control_input(), values))
    design.define_register(registers, cases)
    design.initialise(registers, design.flip_coin(0.3))


def add_counter(design: DesignBuilder) -> None:
    """A binary, Gray, one-hot or thermometer counter, which may also count down, saturate or be reset."""
    size = design.choose_count(2, 1, 5, 7, 1, 1, 0, 1)
    codes = design.random.choice(
        [list(range(size))] * 3
        + [[value ^ value >> 1 for value in range(size)]]
        + [[1 << value for value in range(min(size, 5))]] * 2
        + [[(1 << value) - 1 for value in range(min(size, 4))]]
    )
    bits, up = design.add_outputs(max(codes).bit_length()), design.add_control_input()
    states = [encode_value(bits, code) for code in codes]
    reset = design.add_control_input() if design.flip_coin(0.35) else ""
    if codes == list(range(1 << len(bits))) and design.flip_coin(0.55):
        sums = [f"!({bit} <-> {conjoin(bits[:index])})" if index else f"!{bit}" for index, bit in enumerate(bits)]
        design.define_register(bits, [(reset, ["false"] * len(bits))] * bool(reset) + [(up, sums)])
    else:
        if codes[0] and design.flip_coin(0.7):
            states = bits
            design.guarantee(1, design.encode_one_hot(bits))
        moves, wraps = {up: 1, f"!{up}": 0}, design.flip_coin(0.55)
        if design.flip_coin(0.45):
            down = design.add_control_input()
            moves = {f"({up} && !{down})": 1, f"({down} && !{up})": -1, f"({up} <-> {down})": 0}
            design.assume(0.3, f"G !({up} && {down})")
            design.assume(0.3, f"G ({states[-1]} -> !{up}) && G ({states[0]} -> !{down})")
        for condition, step in moves.items():
            guard = f"({condition} && !{reset})" if reset else condition
            if step == 0 and design.flip_coin(0.6):
                design.guarantee(1, f"G ({guard} -> ({{b}} <-> X {{b}}))", b=bits)
                continue
            targets = [index + step for index in range(len(states))]
            targets = [index % len(states) if wraps else min(max(index, 0), len(states) - 1) for index in targets]
            design.guarantee(1, f"G (({{s}} && {guard}) -> X {{t}})", s=states, t=[states[index] for index in targets])
        design.guarantee(bool(reset), f"G ({reset} -> X {states[0]})")
    design.initialise(bits, codes[0])
    for flag in (states[0], states[-1], f"({states[-1]} && {up})"):
        if design.flip_coin(0.3):
            design.guarantee(1, f"G ({design.add_outputs(1)[0]} <-> {flag})")


def add_timer(design: DesignBuilder) -> None:
    """Debouncers, watchdogs, pulse generators and alarms."""
    (output,), trigger, x = design.add_outputs(1), design.add_control_input(), design.latency
    steps = design.choose_count(1, 4, 5, 2, 1)
    high, low = f"(G[0:{steps}] {trigger})", f"(G[0:{steps}] !{trigger})"
    delayed, rise = f"X[{steps + bool(x)}] ", f"(!{output} && X {output})"
    match design.choose_count(0, 1, 1, 1, 1):
        case 0:
            design.guarantee(1, f"G ({high} -> {delayed}{output})")
            design.guarantee(0.9, f"G ({low} -> {delayed}!{output})", f"G (!{trigger} -> {x}!{output})")
            design.guarantee(
                0.6,
                f"G (({output} <-> {x and 'X '}{trigger}) -> ({output} <-> X {output}))",
                f"G ({rise} -> {trigger})",
            )
        case 1:
            design.guarantee(1, f"G ({low} {design.choose('->', '->', '<->')} {delayed}{output})")
            design.guarantee(0.8, f"G ({trigger} -> {x}G[0:{steps - 1}] !{output})", f"G ({trigger} -> X !{output})")
        case 2:
            start = design.choose(trigger, f"({trigger} && !{output})")
            design.guarantee(
                1,
                f"G ({start} -> {design.choose(x, 'X ')}G[0:{steps}] {output})",
                f"G ({start} -> F[0:{steps}] {output})",
            )
            design.guarantee(
                0.6, f"G ({rise} -> X G[0:{steps}] {output})", f"G ({output} -> F[1:{steps + 1}] !{output})"
            )
            design.guarantee(0.7, f"G ((!{trigger} && !{output}) -> X !{output})", f"G ({low} -> X {delayed}!{output})")
            design.assume(0.3, f"G ({trigger} -> G[1:{steps + 1}] !{trigger})")
        case 3:
            clear = design.add_control_input()
            design.guarantee(1, f"G ({design.choose(trigger, high)} -> {design.sample_eventually(steps)}{output})")
            design.guarantee(0.9, f"G ({output} -> ({output} W {clear}))", f"G (({output} && !{clear}) -> X {output})")
            design.guarantee(0.9, f"G (({clear} && !{trigger}) -> {design.choose(x, 'X ', 'F ')}!{output})")
            design.guarantee(
                0.7, f"!{output} W {trigger}", f"G ({rise} -> {trigger})", f"G (!{output} -> (!{output} W {trigger}))"
            )
    design.initialise([output])


def add_sequencer(design: DesignBuilder) -> None:
    """Exclusive phases with an order and durations, as in a traffic light or a process controller."""
    count = design.choose_count(2, 3, 6, 4, 1)
    phases = design.add_outputs(count)
    buses = {"p": phases, "n": [*phases[1:], phases[0]]}
    design.guarantee(0.95, design.encode_one_hot(phases), design.encode_one_hot(phases), design.encode_mutex(phases))
    design.initialise(phases, 1)
    if design.flip_coin(0.5):
        inputs = design.add_inputs(design.choose_count(1, 2, 4, 3))
        buses["c"] = [design.sample_condition(inputs) for _ in phases]
        if design.flip_coin(0.35):
            buses["n"] = [design.choose(*(other for other in phases if other != phase)) for phase in phases]
        design.guarantee(1, "G (({p} && {c}) -> X {n})", **buses)
        design.guarantee(
            0.9, "G (({p} && !{c}) -> X {p})", "G (({p} && !{c}) -> X {p})", "G ({p} -> ({p} W {c}))", **buses
        )
        design.assume(0.3, "G F {c}", "G ({p} -> F {c})", **buses)
    else:
        design.guarantee(
            0.95,
            "G ({p} -> X ({p} || {n}))",
            "G ({p} -> ({p} U {n}))",
            "G ({p} -> ({p} W {n}))",
            "G ({p} -> X !{n})",
            **buses,
        )
        for phase in phases:
            steps = design.choose_count(1, 5, 3, 1)
            design.guarantee(0.4, f"G ((!{phase} && X {phase}) -> X G[0:{steps}] {phase})", f"G F[0:{steps}] !{phase}")
            if design.flip_coin(0.5):
                (request,) = design.add_inputs(1)
                design.guarantee(1, f"G ({request} -> {design.sample_eventually(count)}{phase})")
                design.guarantee(0.3, f"G ((!{phase} && X {phase}) -> {request})", f"!{phase} W {request}")
                design.assume(0.3, f"G (({request} && !{phase}) -> X {request})")
            else:
                design.guarantee(0.6, f"G F {phase}")
    if design.flip_coin(0.4):
        active = disjoin(design.random.sample(phases, design.choose_count(1, 1, 1)))
        design.guarantee(1, f"G ({design.add_outputs(1)[0]} <-> {active})")


def add_positioner(design: DesignBuilder) -> None:
    """A lift or a carriage. Its one-hot position is either an output or a sensor that follows the motor."""
    count, is_sensed = design.choose_count(2, 4, 5, 1), design.flip_coin(0.45)
    positions = design.add_inputs(count) if is_sensed else design.add_outputs(count)
    constrain = design.assume if is_sensed else design.guarantee
    constrain(1, design.encode_one_hot(positions))
    constrain(0.85, positions[0], encode_value(positions, 1))
    if is_sensed or design.flip_coin(0.5):
        up, down = design.add_outputs(2)
        moving = f"({up} || {down})"
        design.guarantee(0.95, f"G !({up} && {down})")
        design.guarantee(0.8, f"G ({positions[-1]} -> !{up}) && G ({positions[0]} -> !{down})")
        design.guarantee(0.2, f"G ({up} -> X !{down}) && G ({down} -> X !{up})")
        for motor, order in ((f"({up} && !{down})" if is_sensed else up, positions), (down, positions[::-1])):
            constrain(1, f"G (({{p}} && {motor}) -> X {{n}})", p=order, n=order[1:])
        constrain(1, f"G (({{p}} && !{moving}) -> X {{p}})", f"G (!{moving} -> ({{p}} <-> X {{p}}))", p=positions)
    else:
        moving = disjoin(f"({position} && X !{position})" for position in positions)
        neighbours = [disjoin(positions[max(index - 1, 0) : index + 2]) for index in range(count)]
        design.guarantee(1, "G ({p} -> X {n})", p=positions, n=neighbours)
    served = positions
    if design.flip_coin(0.5):
        (door,) = design.add_outputs(1)
        served = [f"({position} && {door})" for position in positions]
        design.guarantee(1, f"G ({door} -> !{moving})")
        design.guarantee(0.3, f"G ({door} -> {design.sample_eventually(2)}!{door})", f"!{door}")
    buses = {"r": design.add_inputs(count), "s": served}
    design.guarantee(1, "G ({r} -> F {s})", f"G ({{r}} -> {design.sample_eventually(2 * count - 2)}{{s}})", **buses)
    design.assume(0.4, "G (({r} && !{s}) -> X {r})", **buses)
    design.guarantee(0.25, f"G ({moving} -> {disjoin(buses['r'])})")


def add_actuator(design: DesignBuilder) -> None:
    """Two opposed drives with commands, limit switches and an interlock, as for a door, a valve or a pump."""
    drives, x, f = design.add_outputs(2), design.latency, design.sample_eventually(2)
    commands, limits = design.add_inputs(2), design.add_inputs(2)
    if design.flip_coin(0.4):
        commands = [commands[0], f"!{commands[0]}"]
    blockers = limits
    if design.flip_coin(0.5):
        stop = design.add_control_input()
        blockers = [f"({limit} || {stop})" for limit in limits]
        design.guarantee(1, f"G ({stop} -> {x}!{{m}})", m=drives[: design.choose_count(1, 1, 2)])
        design.assume(0.4, f"G F !{stop}", f"F G !{stop}")
    buses = {"m": drives, "n": drives[::-1], "c": commands, "d": commands[::-1], "l": limits, "b": blockers}
    design.guarantee(0.95, design.encode_mutex(drives))
    design.assume(0.6, design.encode_mutex(limits))
    design.assume(0.5, "G ({m} -> F {l})", "G ({m} -> F ({l} || !{m}))", "G (({l} && !{n}) -> X {l})", **buses)
    design.guarantee(0.85, f"G ({{l}} -> {x}!{{m}})", **buses)
    reactions = [f"G (({{c}} && !{{d}} && !{{b}}) -> {x}{{m}})", f"G ({{c}} -> {f}({{m}} || {{b}} || {{d}}))"]
    design.guarantee(0.95, *reactions, "G ({c} -> F ({m} || {b}))", **buses)
    design.guarantee(0.5, "G (({m} && !{b} && !{d}) -> X ({m} || {b}))", "G ({m} -> ({m} W ({b} || {d})))", **buses)
    design.guarantee(0.4, "G ({m} -> X !{n})", "G ({m} -> G[1:2] !{n})", **buses)
    design.guarantee(0.4, "G ((!{m} && X {m}) -> {c})", "!{m} W {c}", f"G ({x}{{m}} -> {{c}})", **buses)
    design.initialise(drives)


COMPONENT_WEIGHTS = {
    add_arbiter: 24, add_handshake: 10, add_buffer: 7, add_registers: 12, add_datapath: 4, add_counter: 11,
    add_timer: 8, add_sequencer: 10, add_positioner: 8, add_actuator: 6,
}  # fmt: skip


def sample_design(generator: random.Random) -> str:
    """Returns the text of a TLSF file with one or two components, and some random rules that couple their signals."""
    is_moore = generator.random() < 0.25
    design = DesignBuilder(generator, "X " if is_moore or generator.random() < 0.35 else "")
    while not design.outputs or not design.inputs or len(design.outputs) < 4 and design.flip_coin(0.25):
        generator.choices(list(COMPONENT_WEIGHTS), list(COMPONENT_WEIGHTS.values()))[0](design)
    while design.flip_coin(0.25):
        condition, output = design.sample_condition(design.inputs + design.outputs), design.choose(*design.outputs)
        reaction = design.choose(design.latency, "X ", design.sample_eventually(2)) + design.choose("", "!") + output
        design.guarantee(1, f"G ({condition} -> {reaction})", f"G ({output} -> {condition})")
    semantics = "Moore" if is_moore else "Mealy"
    return format_tlsf(design.inputs, design.outputs, design.assumptions, design.guarantees, semantics)
