// What the files of the model share.
#pragma once
#include "model.h"

enum { NOTHING, ENTRY, PASS, RESULT };
enum { IDLE, RUNNING, ABORTING, DONE };
enum { NO_ABORT, THEN_FAIL, THEN_ENTER, THEN_JOIN, THEN_FOLLOW };

typedef const plan_node* node;

// NOLINTNEXTLINE(bugprone-macro-parentheses): `n` is declared here
#define EACH_NODE(m, n) for (node n = (m)->tree->nodes; n < (m)->tree->nodes + (m)->tree->node_count; n++)

static inline model_node* state(model* m, node n)
{
    return &m->nodes[n - m->tree->nodes];
}

static inline bool holds(node outer, node inner)
{
    return outer->id <= inner->id && inner->id <= outer->last_id;
}

static inline bool is_background(node n)
{
    return n->parent && n->parent->kind == SIMPLE_PARALLEL && n == n->parent->children[1];
}

static inline bool is_node_of_state(node n)
{
    return n->parent && n->parent->kind == STATE && n == n->parent->children[n->parent->child_count - 1];
}

// The root of the whole tree, or of the dynamic subtree, that the node is in.
static inline node tree_of(node n)
{
    return !n->parent || n->parent->kind == DYNAMIC ? n : tree_of(n->parent);
}

// The branch, background or root whose passes the node is part of.
static inline node strand_of(node n)
{
    return tree_of(n) == n || is_background(n) || n->parent->kind == PARALLEL ? n : strand_of(n->parent);
}

static inline bool is_going(model* m, node n)
{
    return state(m, n)->active || state(m, n)->waits_for != NOTHING;
}

static inline node current_child(model* m, node n)
{
    for (int i = 0; i < n->child_count; i++) {
        if (is_going(m, n->children[i])) {
            return n->children[i];
        }
    }
    return NULL;
}

// Where the search is, at or under the node and on its strand.
static inline node end_of_strand(model* m, node n)
{
    node child = current_child(m, n);
    return child && strand_of(child) == strand_of(n) ? end_of_strand(m, child) : n;
}

static inline void wait_for_next_step(model* m, node n, int what)
{
    state(m, n)->waits_for = what;
    state(m, n)->wait_step = m->step;
}

static inline void wait_for_observers(model* m, node n, int what)
{
    state(m, n)->waits_for = what;
    state(m, n)->wait_step = 0;
}

// model.c
node next_sibling(node n);
bool is_held(model* m, node outer);
bool has_branch_to_end(model* m, node parallel);
bool outranked_by_latent_abort(model* m, node own, int id);
void try_to_enter(model* m, node n);
void repeat(model* m, node n, int what);
void end_pass(model* m, node n, wits_status result);
void leave(model* m, node n, wits_status result);
void start_abort(model* m, node victim, int then, node destination, int asker);

// model_states.c
void enter_state(model* m, node n);
void go_on_in_state(model* m, node child);
void end_child_of_state(model* m, node child, wits_status result);
bool is_between_runs(model* m, node n);
void hear_message(model* m);
bool consult_transitions(model* m, node owner);
void follow_transition(model* m, node owner, int id);
