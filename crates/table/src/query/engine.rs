//! Runs a plan in this process.
//!
//! Plans here are one scan, one filter and one aggregate, already typed and pruned, so DataFusion's optimisers have
//! nothing to add and are left out; that is most of a small query's time. Its way of joining partitions is left out
//! too, since it takes them in the order in which they finish, and a sum of floats depends on the order.

use std::pin::pin;
use std::sync::{Arc, LazyLock};
use std::task::{Context, Poll, Waker};

use arrow::array::{ArrayRef, RecordBatch};
use datafusion::common::tree_node::{Transformed, TreeNode};
use datafusion::config::ConfigOptions;
use datafusion::datasource::memory::MemorySourceConfig;
use datafusion::error::{DataFusionError, Result};
use datafusion::execution::{SessionState, SessionStateBuilder, TaskContext};
use datafusion::logical_expr::{Expr, LogicalPlan};
use datafusion::physical_optimizer::PhysicalOptimizerRule;
use datafusion::physical_plan::aggregates::{AggregateExec, AggregateMode};
use datafusion::physical_plan::{ExecutionPlan, ExecutionPlanProperties};
use datafusion::physical_planner::{DefaultPhysicalPlanner, PhysicalPlanner};
use datafusion::prelude::SessionConfig;
use futures::TryStreamExt;
use rayon::prelude::*;

use crate::Error;

static SESSION: LazyLock<(SessionState, Arc<TaskContext>)> = LazyLock::new(|| {
    let config = SessionConfig::new().with_target_partitions(1).with_create_default_catalog_and_schema(false);
    let state = SessionStateBuilder::new()
        .with_config(config)
        .with_physical_optimizer_rules(vec![Arc::new(GatherInOrder)])
        .build();
    let task = state.task_ctx();
    (state, task)
});

impl From<DataFusionError> for Error {
    fn from(error: DataFusionError) -> Self {
        let own =
            if let DataFusionError::External(cause) = error.find_root() { cause.downcast_ref::<Self>() } else { None };
        own.cloned().unwrap_or_else(|| Self::Query(error.strip_backtrace()))
    }
}

/// Runs a future on this thread. Nothing in these plans waits for anything, so it needs no runtime, and unlike a
/// runtime this may be entered again by a thread that has picked up other work meanwhile.
fn finish<T>(future: impl Future<Output = T>) -> T {
    let (mut future, mut context) = (pin!(future), Context::from_waker(Waker::noop()));
    loop {
        if let Poll::Ready(output) = future.as_mut().poll(&mut context) {
            return output;
        }
    }
}

/// Runs the partitions in parallel, and returns their batches in the order of the partitions.
fn gather(plan: &Arc<dyn ExecutionPlan>) -> Result<Vec<RecordBatch>> {
    let run = |partition| finish(plan.execute(partition, SESSION.1.clone())?.try_collect());
    let partitions = (0..plan.output_partitioning().partition_count()).into_par_iter().with_max_len(1);
    let partitions: Vec<Result<Vec<RecordBatch>>> = partitions.map(run).collect();
    Ok(partitions.into_iter().collect::<Result<Vec<_>>>()?.concat())
}

/// Replaces a partial aggregate of several partitions by its results, in order.
#[derive(Debug)]
struct GatherInOrder;

impl PhysicalOptimizerRule for GatherInOrder {
    fn optimize(&self, plan: Arc<dyn ExecutionPlan>, _: &ConfigOptions) -> Result<Arc<dyn ExecutionPlan>> {
        let gathered = plan.transform_up(|node| {
            let is_partial = node
                .downcast_ref::<AggregateExec>()
                .is_some_and(|aggregate| *aggregate.mode() == AggregateMode::Partial);
            if !is_partial || node.output_partitioning().partition_count() == 1 {
                return Ok(Transformed::no(node));
            }
            Ok(Transformed::yes(MemorySourceConfig::try_new_exec(&[gather(&node)?], node.schema(), None)? as _))
        });
        Ok(gathered?.data)
    }

    fn name(&self) -> &str {
        "GatherInOrder"
    }

    fn schema_check(&self) -> bool {
        true
    }
}

pub(super) fn run(plan: &LogicalPlan) -> Result<Vec<RecordBatch>> {
    gather(&finish(DefaultPhysicalPlanner::default().create_physical_plan(plan, &SESSION.0))?)
}

/// The result of a test for each row.
pub(super) fn evaluate(test: Expr, rows: &RecordBatch) -> Result<ArrayRef> {
    SESSION.0.create_physical_expr(test, &rows.schema().try_into()?)?.evaluate(rows)?.into_array(rows.num_rows())
}
