% Whether a level can be won, as a sequence of stages. Within a stage the player walks freely; a stage ends on a
% tile that changes the game: a key, a small-key door or a collapsing tile. Each of those ends one stage at most.
%
% Facts: step(From, To), start(T), goal(T), key(T, Kind), door(T, Kind), small_key(T), small_door(T), bridge(T).
#defined key/2. #defined door/2. #defined small_key/1. #defined small_door/1. #defined bridge/1.

event(T) :- key(T, _).
event(T) :- small_key(T).
event(T) :- small_door(T).
event(T) :- bridge(T).
stage(0..N) :- N = #count { T : event(T) }.

{ ends(S, T) : event(T) } 1 :- stage(S), stage(S + 1).
used(S + 1, T) :- ends(S, T).
used(S + 1, T) :- used(S, T), stage(S + 1).
:- ends(S, T), used(S, T).

% A player may walk over a key without ending the stage: doing without it is never an advantage.
gate(T) :- door(T, _).
gate(T) :- small_door(T).
gate(T) :- bridge(T).
open(S, T) :- door(T, Kind), key(K, Kind), used(S, K).
open(S, T) :- small_door(T), used(S, T).

at(0, T) :- start(T).
at(S + 1, T) :- ends(S, T).
at(S, To) :- at(S, From), step(From, To), not gate(To).
at(S, To) :- open(S, To), step(From, To), at(S, From).

beside(S, T) :- event(T), step(From, T), at(S, From).
:- ends(S, T), not beside(S, T).
:- ends(S, T), small_door(T), #sum { 1, K : small_key(K), used(S, K); -1, D : small_door(D), used(S, D) } < 1.

won :- goal(T), at(_, T).
:- not won.
